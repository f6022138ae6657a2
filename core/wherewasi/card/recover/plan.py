"""Deciding what each saved file becomes: the saved bytes, a clean merge, or nothing at all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.card.recover.disk import LeftAloneError, digest_of
from wherewasi.card.recover.misplaced import is_misplaced
from wherewasi.card.recover.present import PresentFile, texts_on_disk
from wherewasi.card.recover.saved_files import Loss, SavedFile
from wherewasi.git.scratch import SUBMODULE, Blob, Scratch
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.snapshots import RecoveredFile

_CLASH = "it has changed since in the same place"


class Step(Struct, frozen=True):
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


class Planner(Struct, frozen=True):
    scratch: Scratch
    present: Mapping[str, PresentFile]
    renamed_since: Mapping[str, str]
    to_undo: Mapping[str, RecoveredFile]
    """What the recover wrote, if the snapshot is one that was taken before a recover."""
    replaced: Collection[str]
    """The paths that become exactly as they were saved, whatever is there now."""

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
            if file.path in self.replaced:
                return self._replacing(file, saved_text)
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

    def _replacing(self, file: SavedFile, saved_text: str | None) -> SavedFile | None:
        self._kept(file.path)  # it raises unless the present file can be given back
        present_text = self.present[file.path].text
        if present_text == saved_text:
            return None
        if file.masks and _has_secret_besides(present_text or "", saved_text or ""):
            raise LeftAloneError("it has a secret now, which is masked in what was saved")
        old = self._kept(file.old_path) if file.old_path else None
        return replace(file, old_path=file.old_path if old and old.saved == file.base else None)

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
        """Return the saved file merged with the present one, or None if that changes nothing."""
        path = self.renamed_since.get(file.path, file.path)
        outcome = replace(
            file, path=path, old_path=file.old_path if self._old_name_goes(file, path) else None
        )
        present = self._to_merge_with(file, path)
        if present and present.saved and file.saved and present.saved != file.base:
            outcome = replace(
                outcome,
                saved=self._merge(file.base, present.saved, file.saved),
                is_as_on_disk=present.is_as_on_disk,
                crlf=self.present[present.path].crlf,
            )
        in_place = self._kept(path)
        if in_place and in_place.saved == outcome.saved and not outcome.old_path:
            return None
        return outcome

    def _to_merge_with(self, file: SavedFile, path: str) -> SavedFile | None:
        """Return the present file: under its name, else under its old name, else as it is committed."""
        if on_disk := self._kept(path) or (file.old_path and self._kept(file.old_path)):
            return on_disk
        # If only the worktree lacks it, the commits since the snapshot must not be undone.
        deleted = self.present[path].stored
        return replace(deleted, saved=deleted.base) if deleted else None

    def _old_name_goes(self, file: SavedFile, path: str) -> bool:
        """A rename deletes the old name only if git tracks it, and all that it holds is in the new file."""
        old = self._kept(file.old_path) if file.old_path else None
        if old is None or old.is_as_on_disk:
            return False
        return self._kept(path) is None or old.saved == file.base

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


def _has_secret_besides(text: str, other: str) -> bool:
    """Say whether a text has a line with a secret that the other lacks."""
    with_secrets = set(text.splitlines()) - set(mask_secrets(text).splitlines())
    return not with_secrets <= set(other.splitlines())
