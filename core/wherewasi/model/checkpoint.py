"""What a member tells a team: its fields, the rules that a hub and a client both apply, and its status."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypedDict

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import derived_id, short_id
from wherewasi.model.json_output import Inlined, JsonName, NotInJson, SomeFieldsOf
from wherewasi.model.teams import refuse_secrets
from wherewasi.model.text import one_line, printable
from wherewasi.model.ticket_ids import ticket_key

CHECKPOINT = "checkpoint"
INSTRUCTIONS = "instructions"
INSTRUCTIONS_ID = derived_id(INSTRUCTIONS)

DECISION, PROGRESS, BLOCKER, NEXT_ACTION, ARTIFACT, RELEASE = TYPES = (
    "decision",
    "progress",
    "blocker",
    "next_action",
    "artifact",
    "release",
)
COMMITTED, PUSHED, PR_OPEN, MERGED, RELEASED = STAGES = (
    "committed",
    "pushed",
    "pr_open",
    "merged",
    "released",
)
PUBLISHED, SUPERSEDED, RETRACTED = "published", "superseded", "retracted"
LINK, GIT = "link", "git"

CONTEXT_TEXTS = ("what", "where", "why", "verification", "remaining", "review_focus")
CONTEXT_LISTS = ("addresses", "evidence")
_WEB_ADDRESS = re.compile(r"https?://[^\s/@?#]+([/?#]\S*)?", re.IGNORECASE)


class Context(TypedDict):
    what: str
    where: str
    why: str
    verification: str
    remaining: str
    review_focus: str
    addresses: list[str]
    evidence: list[str]


class PullRequest(TypedDict):
    number: int
    url: str


class Artifact(TypedDict):
    kind: str
    url: str
    repo: str | None
    branch: str | None
    commit: str
    uncommitted_changes: bool
    stage: str
    pr: PullRequest | None
    release: str | None


class Draft(Struct, frozen=True):
    """All that leaves this machine when a checkpoint is published."""

    summary: str
    type: str = PROGRESS
    details: str = ""
    context: Annotated[Mapping[str, Any], SomeFieldsOf(Context)] = {}
    source_refs: tuple[str, ...] = ()
    supersedes: str | None = None
    artifacts: tuple[Annotated[Mapping[str, Any], SomeFieldsOf(Artifact)], ...] = ()
    repository: str | None = None
    """See `repository_label`. Each member's project has an id of its own, so that would say nothing."""
    branch: str | None = None
    ticket: str | None = None
    commit: str | None = None

    @classmethod
    def of(cls, body: Mapping[str, Any]) -> "Draft":
        known = {name: body[name] for name in cls.__struct_fields__ if name in body}
        known |= {name: tuple(body.get(name, ())) for name in ("source_refs", "artifacts")}
        return cls(**known)

    def fields(self) -> dict[str, Any]:
        return dict(to_builtins(self))


class Checkpoint(Struct, frozen=True):
    id: str
    team: str
    at: Annotated[float, JsonName("created_at")]
    """By the hub's clock."""
    actor: str
    actor_id: NotInJson[str]
    status: str
    said: Inlined[Draft]

    @classmethod
    def from_revision(cls, revision: Revision, team: str) -> "Checkpoint":
        """A revision's own `actor` is whoever wrote last, which may be the owner who retracted it."""
        body = revision.body
        status = RETRACTED if body.get(RETRACTED) else PUBLISHED
        return cls(
            revision.entry_id, team, revision.at, body["author"], body["author_id"], status, Draft.of(body)
        )

    @property
    def type_label(self) -> str:
        return self.said.type.replace("_", " ")

    @property
    def label(self) -> str:
        return f"{self.actor}, {self.type_label}: {self.said.summary}"


def current_checkpoints(
    revisions: Iterable[Revision], team: str, names: Mapping[str, str]
) -> list[Checkpoint]:
    """The newest first, without the retracted. `names` are the members' present ones, by account."""
    every = {each.entry_id: Checkpoint.from_revision(each, team) for each in revisions}
    alive = [each for each in every.values() if each.status != RETRACTED]
    replaced = superseded({it.id: it.said.supersedes for it in every.values()}, (it.id for it in alive))
    return [
        replace(
            it, status=SUPERSEDED if it.id in replaced else PUBLISHED, actor=names.get(it.actor_id, it.actor)
        )
        for it in sorted(alive, key=lambda each: (each.at, each.id), reverse=True)
    ]


def superseded(older: Mapping[str, str | None], alive: Iterable[str]) -> set[str]:
    """Return the ids that those in `alive` replace. `older` has the one that each id names as superseded."""
    replaced: set[str] = set()
    for each in alive:
        # Through retracted ones too: taking out the middle of a chain does not bring back its start.
        earlier = older.get(each)
        while earlier and earlier not in replaced:
            replaced.add(earlier)
            earlier = older.get(earlier)
    return replaced


def repository_label(origin: str) -> str:
    """A normalised origin. One that is a folder gives its name and a digest, and keeps its path private."""
    is_folder = origin.startswith("/")
    return f"{short_id(derived_id(origin))}/{one_line(origin.rpartition('/')[2])}" if is_folder else origin


def checked(draft: Draft) -> Draft:
    """As it will be stored. Checking it again changes nothing, so a preview can show exactly this."""
    if not (summary := " ".join(one_line(draft.summary).split())):
        cause, hint = "A checkpoint needs a summary.", "Say in one line what the team should know."
        raise InvalidError(cause, hint).because("CHECKPOINT_SUMMARY_REQUIRED")
    clean = Draft(
        _within("summary", summary, limits.CHECKPOINT_SUMMARY_CHARS),
        read_type(draft.type),
        _prose("details", draft.details, limits.CHECKPOINT_DETAILS_CHARS),
        _context(draft.context),
        _references(draft.source_refs),
        draft.supersedes or None,
        draft.artifacts,
        _label("repository", draft.repository),
        _label("branch", draft.branch),
        ticket_key(draft.ticket) if draft.ticket else None,
        _label("commit", draft.commit),
    )
    refuse_secrets(clean.fields())
    return clean


def read_type(given: str) -> str:
    if (name := re.sub(r"[ -]", "_", given.strip().lower())) not in TYPES:
        hint = f"Give one of {', '.join(TYPES)}."
        raise InvalidError("That is not a type of checkpoint.", hint).because("INVALID_CHECKPOINT_TYPE")
    return name


def read_instructions(given: str) -> str:
    text = _prose(INSTRUCTIONS, given, limits.CHECKPOINT_DETAILS_CHARS)
    refuse_secrets(text, INSTRUCTIONS)
    return text


def read_link(given: str) -> str:
    url = given.strip()
    if not (url.isprintable() and _WEB_ADDRESS.fullmatch(url)):
        hint = "Give an http or https address, with no space, user name or password in it."
        raise InvalidError("That link cannot be shared.", hint).because("INVALID_LINK")
    return _within("link", url, limits.CHECKPOINT_LINK_CHARS)


def _context(given: Mapping[str, Any]) -> dict[str, Any]:
    hint = (
        f"It takes texts for {', '.join(CONTEXT_TEXTS)}, and lists of texts for {', '.join(CONTEXT_LISTS)}."
    )
    if set(given) - {*CONTEXT_TEXTS, *CONTEXT_LISTS}:
        raise InvalidError("The context has an unknown field.", hint).because("INVALID_CONTEXT")
    context: dict[str, Any] = {}
    for name in (each for each in (*CONTEXT_TEXTS, *CONTEXT_LISTS) if given.get(each) is not None):
        values = given[name] if isinstance(given[name], list | tuple) else [given[name]]
        if not all(isinstance(each, str) for each in values):
            raise InvalidError(f"The context's `{name}` is not text.", hint).because("INVALID_CONTEXT")
        if name in CONTEXT_LISTS:
            context[name] = _items(name, values, limits.CHECKPOINT_ITEM_CHARS)
        else:
            context[name] = _prose(name, "\n".join(values), limits.CHECKPOINT_CONTEXT_CHARS)
    return {name: value for name, value in context.items() if value}


def _references(given: Iterable[str]) -> tuple[str, ...]:
    references = tuple(filter(None, (one_line(each).strip() for each in given)))
    if any(len(each) > limits.CHECKPOINT_REF_CHARS or len(each.split()) > 1 for each in references):
        raise InvalidError(
            f"A source is an id or a link, of up to {limits.CHECKPOINT_REF_CHARS} characters and no spaces.",
            "Put sentences in the details.",
        ).because("SOURCE_REFS_ARE_IDS")
    return tuple(_items("source_refs", references, limits.CHECKPOINT_REF_CHARS))


def _items(name: str, given: Iterable[str], most: int) -> list[str]:
    items = list(dict.fromkeys(filter(None, (_within(name, one_line(it).strip(), most) for it in given))))
    if len(items) > limits.CHECKPOINT_ITEMS:
        cause = f"`{name}` has {len(items):,} items, and the most is {limits.CHECKPOINT_ITEMS}."
        raise InvalidError(cause, "Link to a document that lists them.").because(f"{name.upper()}_TOO_LONG")
    return items


def _label(name: str, given: str | None) -> str | None:
    return _within(name, one_line(given or "").strip(), limits.LABEL_CHARS) or None


def _prose(name: str, given: str, most: int) -> str:
    return _within(name, printable(given).strip(), most)


def _within(name: str, text: str, most: int) -> str:
    if len(text) > most:
        raise InvalidError(
            f"`{name}` has {len(text):,} characters, and the most is {most:,}, so nothing was shared.",
            "Shorten it, and link to the rest.",
        ).because(f"{name.upper()}_TOO_LONG")
    return text
