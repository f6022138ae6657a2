"""Deciding what each saved file becomes: the saved bytes, a clean merge, or nothing at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wherewasi.git.scratch import SUBMODULE, Blob, Scratch
from wherewasi.model.snapshots import RecoveredFile
from wherewasi.recovery.disk import LeftAloneError, digest_of
from wherewasi.recovery.misplaced import is_misplaced
from wherewasi.recovery.present import PresentFile, texts_on_disk
from wherewasi.recovery.saved_files import Loss, SavedFile

_CLASH = "it has changed since in the same place"


@dataclass(frozen=True)
class Step:
    """One saved file coming back."""

    source: SavedFile
    path: str
    """Where it goes, which is elsewhere if the file has since been renamed."""
    content: Blob | None
    """The bytes to write. None deletes the file."""
    new_mode: bool = False
    then_delete: str | None = None
    """Its old name, if the saved change is a rename."""


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    already_there: list[SavedFile] = field(default_factory=list)
    left_alone: list[Loss] = field(default_factory=list)


@dataclass(frozen=True)
class Planner:
    scratch: Scratch
    present: Mapping[str, PresentFile]
    renamed_since: Mapping[str, str]
    to_undo: Mapping[str, RecoveredFile]
    """What the recover wrote, if the snapshot is one that was taken before a recover."""

    def plan(self, files: Sequence[SavedFile]) -> Plan:
        plan = Plan()
        saved_texts = texts_on_disk(self.scratch, files)
        outcomes = []
        for file in files:
            try:
                outcome = self._outcome(file, saved_texts.get(file.path))
            except LeftAloneError as error:
                plan.left_alone.append(Loss(file.path, str(error)))
                continue
            if outcome:
                outcomes.append((file, outcome))
            else:
                plan.already_there.append(file)
        texts = texts_on_disk(self.scratch, [outcome for _, outcome in outcomes])
        for file, outcome in outcomes:
            stored = self.present[outcome.path].stored
            before = stored.saved if stored else None
            content = outcome.saved and Blob(outcome.saved.mode, texts[outcome.path])
            new_mode = not before or not content or before.mode != content.mode
            plan.steps.append(Step(file, outcome.path, content, new_mode, outcome.old_path))
        return plan

    def _outcome(self, file: SavedFile, saved_text: str | None) -> SavedFile | None:
        """Return what the file should become, or None if it is that already."""
        if file.is_cut:
            raise LeftAloneError("only a part of it was saved, as it was over the size limit")
        if any(blob and blob.mode == SUBMODULE for blob in (file.base, file.saved)):
            raise LeftAloneError("it is a submodule")
        if file.saved and saved_text is None:
            raise LeftAloneError("git allows no file of that name")
        here = self.present[file.path]
        if here.obstacle and here.text is not None and here.text == saved_text:
            return None
        if not (written := self.to_undo.get(file.path)):
            return self._merged(file) if file.saved else self._deleted(file)
        if here.obstacle:
            raise LeftAloneError(here.obstacle)
        if digest_of(here.text) == written.digest:
            return file
        if here.text == saved_text:
            return None
        if file.saved and (merged := self._merged(file)):
            return merged
        raise LeftAloneError("it has changed since that recover")

    def _deleted(self, file: SavedFile) -> SavedFile | None:
        ours = self._kept(file.path)
        if ours is None:
            return None
        if ours.is_as_on_disk:
            raise LeftAloneError("git does not track it, so it may only have been taken out of the index")
        if ours.saved != file.base:
            raise LeftAloneError("it had been deleted, and has changed since")
        return file

    def _merged(self, file: SavedFile) -> SavedFile | None:
        path = self.renamed_since.get(file.path, file.path)
        there = self._kept(path)
        under_old_name = self._kept(file.old_path) if file.old_path else None
        ours = there or under_old_name
        if ours is None:
            # If only the worktree lacks it, the commits since the snapshot must not be undone.
            stored = self.present[path].stored
            ours = replace(stored, saved=stored.base) if stored and stored.base else None
        outcome = replace(file, path=path, old_path=None)
        # The old name goes only if git tracks it, and all that it holds is in the new file.
        is_tracked = under_old_name and not under_old_name.is_as_on_disk
        if under_old_name and is_tracked and (there is None or under_old_name.saved == file.base):
            outcome = replace(outcome, old_path=file.old_path)
        if ours and ours.saved and file.saved and ours.saved != file.base:
            merged = self._merge(file.base, ours.saved, file.saved)
            crlf = self.present[ours.path].crlf
            outcome = replace(outcome, saved=merged, is_as_on_disk=ours.is_as_on_disk, crlf=crlf)
        if there and there.saved == outcome.saved and not outcome.old_path:
            return None
        return outcome

    def _merge(self, base: Blob | None, ours: Blob, theirs: Blob) -> Blob:
        base = base or Blob(ours.mode, "")
        mode = theirs.mode if theirs.mode != base.mode else ours.mode
        if not all(blob.is_regular for blob in (base, ours, theirs)):
            if ours != theirs:
                raise LeftAloneError(_CLASH)
            return ours
        if ours.text == theirs.text:
            return Blob(mode, ours.text)
        text = self.scratch.merged(base.text, ours.text, theirs.text)
        if text is None or is_misplaced(base.text, theirs.text, ours.text, text):
            raise LeftAloneError(_CLASH)
        return Blob(mode, text)

    def _kept(self, path: str) -> SavedFile | None:
        """Return the file that is there now, if there is one, provided that a snapshot keeps it whole."""
        here = self.present[path]
        if here.obstacle:
            raise LeftAloneError(here.obstacle)
        return here.stored if here.text is not None else None
