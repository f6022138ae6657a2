"""A user of the core, who works through its operations on the test's clock."""

from dataclasses import dataclass
from typing import Any

from tests.support.repos import Repo
from wherewasi.capture import take_snapshot
from wherewasi.capture.save import Captured, CaptureRequest, save_snapshot
from wherewasi.capture.visits import arrive
from wherewasi.card import load
from wherewasi.engine import Engine
from wherewasi.entries import read
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model.cards import Card
from wherewasi.model.notes import read_note
from wherewasi.model.snapshots import FOCUS, Snapshot
from wherewasi.projects.from_folder import locate


@dataclass(frozen=True)
class User:
    engine: Engine

    def capture(self, repo: Repo, text: str | None = None) -> Snapshot:
        return take_snapshot.capture(self.engine, repo.path, read_note(text)).snapshot

    def leave(self, repo: Repo, trigger: str = FOCUS, **details: Any) -> Captured:
        """An automatic snapshot, as the tray takes them."""
        engine, found = self.engine, locate(self.engine, repo.path)
        occasion = CaptureRequest(trigger, leaving=details.get("attended", True), **details)
        picture = read_worktree_state(found.repository, occasion.open_file)
        return save_snapshot(
            engine.store, found.repository, found.place.checkout, picture, occasion, engine.now()
        )

    def answer(self, left: Captured, text: str) -> Snapshot:
        """Type into the prompt that followed a snapshot."""
        return take_snapshot.add_note(self.engine, left.place, left.snapshot.id, read_note(text))

    def come_back(self, repo: Repo) -> None:
        place = locate(self.engine, repo.path).place
        arrive(self.engine, place, self.engine.now())

    def done(self, repo: Repo) -> Snapshot | None:
        return take_snapshot.mark_done(self.engine, locate(self.engine, repo.path).place)

    def card(self, repo: Repo, branch: str | None = None) -> Card:
        return load.fresh_card(self.engine, repo.path, branch)

    def note(self, repo: Repo, branch: str | None = None) -> str | None:
        """The card's headline, if it was typed."""
        card = self.card(repo, branch)
        return None if card.drafted else card.hypothesis

    def project(self, repo: Repo) -> str:
        return locate(self.engine, repo.path).place.checkout.project.id

    def diff(self, snapshot: Snapshot) -> str:
        return read.show(self.engine, snapshot.id).diff
