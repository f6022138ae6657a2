"""Composing the briefing, ever more briefly until it fits its budget."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from wherewasi.agents.briefing_content import Composer
from wherewasi.agents.briefing_material import Allowance, Material
from wherewasi.agents.briefing_replies import BriefingReply, TokenSavings
from wherewasi.model import session_digest
from wherewasi.model.json_output import compact_json

_BYTES_IN_A_TOKEN = 4

# Each line is tried in turn, on top of those before it. The developer's own words go last.
_CUTS = (
    {"issues": 30, "preferences": 20, "leftovers": 5},
    {"issues": 10, "notes": 3, "insights": 3},
    {"files": 4, "uncommitted": 10, "other_branches": 3},
    {"chars": 300, "labels": 3},
    {"team_items": 5, "preferences": 10},
    {"leftovers": 0, "instruction_chars": 1500},
    {"issues": 6, "changes": 4},
    {"notes": 0, "insights": 1},
    {"chars": 160},
    {"other_branches": 0, "team_items": 3},
    {"note_chars": 600, "instruction_chars": 600},
    {"decisions": 3, "issues": 3},
    {"actionable": 3, "preferences": 5, "asides": 5},
    {"insights": 0, "files": 0, "uncommitted": 3},
    {"labels": 0, "teams": 1, "team_items": 1},
    {"decisions": 1, "issues": 1},
    {"changes": 1, "actionable": 1},
    {"chars": 80, "preferences": 2, "asides": 2},
    {"decisions": 0, "issues": 0, "team_items": 0},
    {"note_chars": 240, "instruction_chars": 240},
    {"changes": 0, "uncommitted": 0},
    {"teams": 0, "preferences": 0},
    {"actionable": 0, "asides": 0},
    {"chars": 30},
    {"note_chars": 60},
)


def compose(material: Material, max_tokens: int) -> BriefingReply:
    sessions = (*material.sessions.own, *material.sessions.elsewhere)
    source = sum(estimate_tokens(session_digest.whole_text(session)) for session in sessions)
    composer = Composer(material)
    for allowance in _allowances():
        reply = _with_savings(composer.reply(allowance), source)
        if reply["tokenSavings"]["briefingTokens"] <= max_tokens:
            break
    return reply


def savings_note(savings: TokenSavings) -> str:
    if not savings["estimatedSavedTokens"]:
        return "Saved. The sessions so far are no longer than their briefing, so no tokens are saved yet."
    return (
        f"Saved. By estimate, the next agent reads about {savings['briefingTokens']:,} tokens in place of "
        f"{savings['estimatedSourceTokens']:,} ({savings['compressionRatio']})."
    )


def estimate_tokens(text: str) -> int:
    """Estimate by size, since each model has its own tokenizer and the reader is unknown."""
    return -(-len(text.encode(errors="replace")) // _BYTES_IN_A_TOKEN)


def _allowances() -> Iterator[Allowance]:
    yield (allowance := Allowance())
    for cut in _CUTS:
        yield (allowance := replace(allowance, **cut))


def _with_savings(reply: Any, source: int) -> BriefingReply:
    """Counted on the whole reply as it is sent, with these figures in it."""
    sent = 0
    for _ in range(4):
        ratio = int(source / sent + 0.5) if 0 < sent < source else 1
        reply["tokenSavings"] = TokenSavings(
            estimatedSourceTokens=source,
            briefingTokens=sent,
            estimatedSavedTokens=max(source - sent, 0),
            compressionRatio=f"{ratio}:1",
            method=f"estimate: {_BYTES_IN_A_TOKEN} bytes a token",
        )
        if sent >= (sent := estimate_tokens(compact_json(reply))):
            break
    finished: BriefingReply = reply
    return finished
