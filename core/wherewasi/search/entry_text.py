"""What an entry says, whatever its kind: the same reading feeds the index and a result's passage."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model.asides import ASIDE, Aside
from wherewasi.model.checkpoint import CHECKPOINT, RETRACTED, Draft
from wherewasi.model.entries import Revision
from wherewasi.model.file_kinds import is_tool_output
from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.memories import MEMORY, Memory
from wherewasi.model.patches import hunk_lines
from wherewasi.model.remote_snapshots import TERMINAL_TAIL
from wherewasi.model.sessions import SESSION, Item, Session
from wherewasi.model.snapshots import (
    COMMIT,
    DIFF_BLOB,
    IMPORT,
    LONG_NOTE_BLOB,
    SNAPSHOT,
    Snapshot,
    SnippetLine,
)
from wherewasi.model.symbols import enclosing_symbol
from wherewasi.model.text import well_formed
from wherewasi.model.ticket_memories import TICKET_MEMORY, TICKET_REVIEW

_FILE_START = re.compile(r'^diff --git .* "?b/(.*?)"?$', re.MULTILINE)
_HUNK_START = re.compile(r"^@@ [^@\n]*@@ ?(.*)$", re.MULTILINE)
_HEADLINES = ("title", "summary", "text")
_NAMED_FILES = 50
_NAMED_HUNKS = 200
_SILENT_WEIGHT = 0.85


class Part(Struct, frozen=True):
    label: str
    """Where in the entry it stands: `note`, `branch`, a path and line."""
    text: str


class Contents(Struct):
    text: str
    """The headline, or a memory's whole text."""
    thoughts: list[Part] = []
    """What a person wrote."""
    names: list[Part] = []
    details: list[Part] = []
    diff: str = ""
    work: str = ""
    """A snapshot's files and edits, told briefly enough to embed."""
    tags: tuple[str, ...] = ()
    branch_id: str | None = None
    branch: str | None = None
    author: str | None = None
    ref: str | None = None
    type: str | None = None
    planned_at: float | None = None
    weight: float = 1
    silent: bool = False


def read_contents(current: Revision, earlier: Sequence[Revision], blobs: Mapping[str, str]) -> Contents:
    """`blobs` holds the current revision's texts by role."""
    if current.kind == SNAPSHOT:
        contents = _snapshot(Snapshot.from_revision(current), blobs)
        contents.details += _parts(terminal=_text(current.body.get(TERMINAL_TAIL)))
    elif current.kind == MEMORY:
        contents = _memory(Memory.from_revision(current), [Memory.from_revision(each) for each in earlier])
        if (summary := _text(current.body.get("summary"))) and not contents.text.startswith(summary[:-1]):
            contents.thoughts.insert(1, Part("summary", summary))
    elif current.kind == SESSION:
        contents = _session(Session.from_revision(current))
    elif current.kind == ASIDE:
        aside = Aside.from_revision(current)
        contents = Contents(well_formed(aside.text), _parts(aside=aside.text), branch_id=aside.branch_ids[0])
    elif current.kind == FINDING:
        contents = _finding(Finding.from_revision(current), current.body)
    elif current.kind == TICKET_MEMORY and not current.body.get("deleted"):
        contents = _ticket_memory(current.body)
    elif current.kind == CHECKPOINT and not current.body.get(RETRACTED):
        contents = _checkpoint(Draft.of(current.body))
    elif current.kind in (TICKET_MEMORY, TICKET_REVIEW, CHECKPOINT):  # none is what the team holds to be so
        return Contents("")
    else:
        contents = _other(current.body)
    contents.author, contents.ref = (_text(current.body.get(name)) for name in ("author", "ref"))
    contents.names += _parts(author=contents.author, ref=contents.ref)
    return contents


def changed_lines(diff: str) -> Iterator[tuple[str, SnippetLine]]:
    """With their paths. Lockfiles and the like are passed over: their words would match everything."""
    for path, patch in _patches(diff):
        yield from ((path, line) for line in hunk_lines(patch) if line.mark != " " and line.text.strip())


def without_known_work(contents: Contents, earlier_diff: str) -> Contents:
    """Leave out the lines, functions and files by which an earlier snapshot is found already."""
    earlier, present = _hunks(earlier_diff), _hunks(contents.diff)
    gone = {line for _, hunk in earlier.keys() - present.keys() for line in hunk.split("\n")}
    new_hunks = [present[key] for key in present if key not in earlier]
    lines = (line for patch in new_hunks for line in patch.split("\n") if line not in gone)
    new_lines = replace(contents, diff="\n".join(lines))
    if not contents.silent:  # a note is looked for by the files and functions that it was about
        return new_lines
    symbols = set(_symbols("".join(new_hunks)))
    unchanged = {path for path, _ in earlier} - {path for path, _ in present.keys() - earlier.keys()}

    def is_known(part: Part) -> bool:
        if part.label == "function":
            return part.text not in symbols
        return part.label == "file" and part.text in unchanged

    return replace(
        new_lines,
        names=[part for part in contents.names if not is_known(part)],
        details=[part for part in contents.details if not is_known(part)],
    )


def _hunks(diff: str) -> dict[tuple[str, str], str]:
    """Return each hunk as a patch of its own, by its path and lines, since its numbers may have moved."""
    found = {}
    for path, patch in _patches(diff):
        pieces = _HUNK_START.split(patch)
        for heading, hunk in zip(pieces[1::2], pieces[2::2], strict=True):
            found[path, hunk.strip("\n")] = f"diff --git a/{path} b/{path}\n@@ -1 +1 @@ {heading}{hunk}"
    return found


def _snapshot(snapshot: Snapshot, blobs: Mapping[str, str]) -> Contents:
    note, diff = snapshot.note, well_formed(blobs.get(DIFF_BLOB, ""))
    paths = [well_formed(file.path) for file in snapshot.files]
    symbols = list(dict.fromkeys(_symbols(diff)))
    committed = snapshot.subject if snapshot.trigger == COMMIT else None
    if long_note := blobs.get(LONG_NOTE_BLOB):
        thoughts = _parts(note=long_note, commit=committed)
    else:
        thoughts = [
            *(_parts(note=note.hypothesis, next=note.next) if note else ()),
            *_parts(commit=committed),
        ]
    draft = None if committed else snapshot.draft
    edit = " ".join(line.text for line in snapshot.snippet if line.mark != " ")
    work = [draft, " ".join(symbols[:8]), " ".join(paths[:5]), edit]
    return Contents(
        well_formed((note and note.hypothesis) or snapshot.summary),
        thoughts,
        names=[
            *_parts(branch=snapshot.branch, draft=draft),
            *(Part("file", path) for path in paths[:_NAMED_FILES]),
            *(Part("function", symbol) for symbol in symbols),
        ],
        details=[
            *_parts(commit=snapshot.commit and f"{snapshot.commit} {snapshot.subject or ''}"),
            *_parts(command=snapshot.command.text if snapshot.command else None),
            *(Part("file", path) for path in paths[_NAMED_FILES:]),
        ],
        diff=diff,
        work=well_formed("\n".join(filter(None, work))) if paths or not thoughts else "",
        branch_id=snapshot.branch_id,
        branch=snapshot.branch,
        type=COMMIT if committed and not note else None,
        weight=1 if thoughts else _SILENT_WEIGHT,
        silent=not thoughts,
    )


def _memory(memory: Memory, earlier: list[Memory]) -> Contents:
    past = dict.fromkeys(each.text for each in reversed(earlier) if each.text != memory.text)
    return Contents(
        memory.text,
        [Part("memory", memory.text), *(Part("earlier", text) for text in past)],
        names=[
            *_parts(attribute=memory.attribute),
            *(Part("tag", tag) for tag in memory.tags),
            *(Part("entity", entity) for entity in memory.entities),
        ],
        details=_parts(
            branch=memory.branch, type=memory.type, source=None if memory.source == IMPORT else memory.source
        ),
        tags=memory.tags,
        branch_id=memory.branch_id,
        branch=memory.branch,
        type=memory.type,
        planned_at=memory.planned_at,
        weight=1 + (memory.effective_importance - 0.7) / 4,
    )


def _finding(finding: Finding, body: Mapping[str, Any]) -> Contents:
    """The passage of a commit or of a document here is made of their lines, and is not for embedding."""
    passage, is_local = _parts(passage=finding.text), finding.source in ("git", "docs")
    return Contents(
        finding.title,
        [*_parts(title=finding.title), *(() if is_local else passage)],
        details=[*(passage if is_local else ()), *_parts(why=finding.why, link=finding.url)],
        branch_id=_text(body.get("branch_id")),
        branch=_text(body.get("branch")),
        weight=_SILENT_WEIGHT,
    )


def _session(session: Session) -> Contents:
    def listed(label: str, items: Iterable[Item]) -> list[Part]:
        return [Part(label, well_formed(item.text)) for item in items]

    thoughts = [
        *_parts(summary=session.summary, task=session.task, reply=session.said),
        *listed("commit", session.commits),
        *listed("decision", (item for item in session.decisions_made if not item.resolved_at)),
        *listed("superseded decision", (item for item in session.decisions_made if item.resolved_at)),
        *listed("open item", session.open_items),
        *(part for step in session.plan_steps for part in _parts(step=step.description, notes=step.notes)),
    ]
    names = [*listed("scope", session.scope), *listed("file", session.files_edited)]
    links = (part for link in session.links for part in _parts(link=f"{link.text} {link.url}"))
    return Contents(
        next((part.text for part in (*thoughts, *names)), "An agent's session"),
        thoughts,
        names,
        details=[*listed("issue", session.issues_referenced), *links, *_parts(agent=session.agent)],
        branch_id=session.branch_id,
        branch=session.branch,
        weight=_SILENT_WEIGHT,
    )


def _ticket_memory(body: Mapping[str, Any]) -> Contents:
    """Its ticket is its tag. What it said before a correction is left out."""
    text, kind = _text(body.get("text")) or "", _text(body.get("type"))
    tags = tuple(_strings(body.get("topic")))
    return Contents(text, _parts(memory=text), details=_parts(type=kind), tags=tags, type=kind)


def _checkpoint(said: Draft) -> Contents:
    """Its ticket is its tag. Its text is all that was written, since `show` reads only the journal."""
    context = [Part(name, text) for name, value in said.context.items() for text in _strings(value)]
    written = _parts(summary=said.summary, details=said.details)
    lines = [*(part.text for part in written), *(f"{part.label}: {part.text}" for part in context)]
    attached = (Part("attached", text) for text in _strings([dict(each) for each in said.artifacts]))
    return Contents(
        "\n".join(lines),
        [*written, *context],
        names=_parts(branch=said.branch, ticket=said.ticket),
        details=[
            *_parts(type=said.type, commit=said.commit),
            *(Part("source", ref) for ref in said.source_refs),
            *attached,
        ],
        tags=(said.ticket,) if said.ticket else (),
        branch=said.branch,
        type=said.type,
    )


def _other(body: Mapping[str, Any]) -> Contents:
    """A kind that has no reader of its own is still found by whatever text it holds."""
    thoughts = _parts(**{name: _text(body.get(name)) for name in _HEADLINES})
    rest = {name: value for name, value in body.items() if name not in _HEADLINES and not name.endswith("id")}
    details = [Part(name, text) for name, value in rest.items() for text in _strings(value)]
    return Contents(
        next((part.text for part in (*thoughts, *details)), ""),
        thoughts,
        details=details,
        tags=tuple(_strings(body.get("tags"))),
        branch_id=_text(body.get("branch_id")),
        branch=_text(body.get("branch")),
        type=_text(body.get("type")),
    )


def _patches(diff: str) -> Iterator[tuple[str, str]]:
    pieces = _FILE_START.split(diff)
    pairs = zip(pieces[1::2], pieces[2::2], strict=True)
    return ((path, patch) for path, patch in pairs if not (is_tool_output(path) or path.endswith(".svg")))


def _symbols(diff: str) -> Iterator[str]:
    """The definition around each hunk's first change, and around its last."""
    hunks = 0
    for path, patch in _patches(diff):
        pieces = _HUNK_START.split(patch)
        for heading, hunk in zip(pieces[1::2], pieces[2::2], strict=True):
            if (hunks := hunks + 1) > _NAMED_HUNKS:
                return
            lines = [f" {heading}", *hunk.split("\n")]
            changed = [
                number for number, line in enumerate(lines, 1) if line[:1] in "+-" and line[1:].strip()
            ]
            texts = [line[1:] for line in lines]
            yield from filter(None, (enclosing_symbol(path, texts, at) for at in changed[:1] + changed[-1:]))


def _parts(**texts: str | None) -> list[Part]:
    return [Part(label, well_formed(text)) for label, text in texts.items() if text]


def _text(value: object) -> str | None:
    return well_formed(value) if isinstance(value, str) else None


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield well_formed(value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
