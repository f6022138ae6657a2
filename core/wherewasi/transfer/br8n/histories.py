"""Following each branch through time, to tell a typed note from br8n's automatic copy of one."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from wherewasi.model.remote_snapshots import Report
from wherewasi.model.snapshots import Note
from wherewasi.transfer.br8n.items import StagedEntry

# br8n's times may be whole seconds, and snapshots of one second keep their order.
_TICK_SECONDS = 0.000_01


@dataclass
class _Branch:
    order: float | None = None
    note: Note | None = None
    noted_id: str = ""
    """The entry on which the note's hypothesis was typed."""


@dataclass
class Histories:
    """Is shown every snapshot, imported before or not, so that a forgotten note's copies stay copies."""

    _branches: dict[tuple[str, str, str | None], _Branch] = field(default_factory=dict)
    _namesakes: dict[tuple[str, str], Note] = field(default_factory=dict)
    """br8n's hook copies the last hypothesis from any repository of the same name."""

    def follow(
        self, item: StagedEntry, report: Report, still_held: Callable[[str, str], str | None]
    ) -> tuple[Note | None, float | None]:
        """Its note and its position. `still_held` says what has become of an entry's hypothesis here."""
        branch = self._branches.setdefault((item.project, item.branch, report.folder), _Branch())
        last = branch.order
        position = last + _TICK_SECONDS if last is not None and last >= item.at else None
        branch.order = position or item.at
        typed, shared = report.note, (item.project, item.branch)
        if not typed or any(_repeats(report, each) for each in (branch.note, self._namesakes.get(shared))):
            return None, position
        note = Note(typed.hypothesis, typed.next, item.at, position=position)
        if typed.hypothesis:
            branch.note, branch.noted_id, self._namesakes[shared] = note, item.entry_id, note
        elif branch.note and (held := still_held(branch.noted_id, branch.note.hypothesis or "")):
            note = replace(note, hypothesis=held, inherited=True)
        return note, position


def _repeats(report: Report, last: Note | None) -> bool:
    """Of a hypothesis of several lines, the hook copies the first."""
    if last is None:
        return False
    first_line = (last.hypothesis or "").partition("\n")[0].strip()
    return report.only_repeats(last) or report.only_repeats(replace(last, hypothesis=first_line))
