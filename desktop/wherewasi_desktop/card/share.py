"""Carries out Share with team: the preview is made from what is stored, and a child sends just that."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.teams import MEMBER
from wherewasi.sync import known_hubs
from wherewasi_desktop.card.state import NO_TEAM, Share, ShareStage, TeamView
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.sync.hub_job import HubJob

_NAMED_MEMBERS = 12
_QUITTING_MS = 5000


class ShareController(QObject):
    changed = Signal()
    sent = Signal()
    remarked = Signal(str)
    failed = Signal(object)
    """Carries a failure that no card is there to show."""

    def __init__(self, engine: Engine, store_worker: WorkerThread) -> None:
        super().__init__()
        self._engine, self._worker, self.job = engine, store_worker, HubJob(engine.home, "share")
        self._teams: dict[str, TeamView] = {}
        self._shown: Share | None = None
        self._sending: Share | None = None
        self._wanted: object = None
        self.job.answered.connect(lambda _: self._ended(None))
        self.job.failed.connect(self._ended)

    def team_of(self, card: Card) -> TeamView:
        return self._teams.get(card.place.checkout.id, NO_TEAM)

    def share_of(self, card: Card) -> Share | None:
        return self._shown if self._shown and self._shown.branch_id == card.place.branch.id else None

    def look_up(self, card: Card) -> None:
        """Find the folder's team in the background, since the card must not wait for it."""

        def take(team: TeamView) -> None:
            if team != self.team_of(card):
                self._teams[card.place.checkout.id] = team
                self.changed.emit()

        self._worker.run(partial(_team_view, self._engine, card), take, lambda _: take(NO_TEAM))

    def begin(self, card: Card) -> None:
        def show(share: Share) -> None:
            if self._wanted is wanted:
                self._shown = share
                self.changed.emit()

        self._wanted = wanted = object()
        if self._sending and self._sending.branch_id == card.place.branch.id:
            show(self._sending)
        else:
            self._worker.run(partial(_preview, self._engine, card), show, self.failed.emit)

    def send(self) -> None:
        if (share := self._shown) is None or share.stage is not ShareStage.ASKING:
            return
        if self._sending:
            share.failure = UnavailableError("Another note is still on its way.", "Try again in a moment.")
        else:
            self._sending, share.stage, share.failure = share, ShareStage.SENDING, None
            self.job.start(**share.request)
        self.changed.emit()

    def drop(self) -> None:
        """Close the preview. A note that is on its way goes on, and a notice says how it ended."""
        self._shown = self._wanted = None

    def close(self) -> None:
        """Give a note that is on its way a few seconds to arrive."""
        self.job.process.shut_down(_QUITTING_MS, close_input=False)

    def _ended(self, failure: WherewasiError | None) -> None:
        share, self._sending = self._sending, None
        assert share is not None
        share.stage, share.failure = ShareStage.ASKING if failure else ShareStage.SENT, failure
        if not failure:
            self.sent.emit()
        if share is self._shown:
            self.changed.emit()
        elif failure:
            hint = f"{failure.hint} The note is still on its card."
            self.failed.emit(WherewasiError(f"Sharing with {share.team} failed. {failure.message}", hint))
        else:
            self.remarked.emit(f"Shared with {share.team}.")


def _team_view(engine: Engine, card: Card) -> TeamView:
    if not any(each.teams for each in known_hubs.every(engine.home)):
        return NO_TEAM
    from wherewasi.teams.choose import bound_team
    from wherewasi.teams.client import known_teams, opened

    bound, heard = bound_team(engine, card.place.checkout.path), {it.team for it in card.team_checkpoints}
    times = []
    for known in [bound] if bound else [each for each in known_teams(engine) if each.name in heard]:
        with opened(engine, known) as team:
            times.append(team.replica.synced_at if known.hub.url else None)
    return TeamView(bound.name if bound else None, min(filter(None, times), default=None))


def _preview(engine: Engine, card: Card) -> Share:
    from wherewasi.card.share import preview
    from wherewasi.teams.client import opened

    shown = preview(engine, card)
    with opened(engine, shown.team) as team:
        members = [each.body for each in team.replica.listed(MEMBER) if each.body["role"]]
    others = sorted(it["name"] for it in members if it["account_id"] != shown.team.hub.account_id)
    rest = [f"{len(others) - _NAMED_MEMBERS:,} more"] if others[_NAMED_MEMBERS:] else []
    readers = ", ".join(["you", *others[:_NAMED_MEMBERS], *rest])
    audience = f"To {shown.destination}, which is read by {readers} and whoever joins later."
    request: dict[str, object] = {"team_id": shown.team.id, "draft": shown.draft.fields()}
    return Share(card.place.branch.id, shown.team.name, audience, shown.rows, request)
