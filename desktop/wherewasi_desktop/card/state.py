"""The card's state: which card is shown, for how much longer, and whether another may appear unasked.

It has no Qt and no clock. The controller reports each event to `CardState`, and draws `CardState.shown`.
"""

from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model.cards import Card
from wherewasi.model.clashes import ConflictSides
from wherewasi.model.coverage import INCOMPLETE, RICH, SPARSE, Coverage
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Place
from wherewasi.model.upstream_changes import UpstreamChanges

_GLANCE_SECONDS = 10
_CHECK_SECONDS = 4
_READING_SECONDS = 60
_AFTER_HOVER_SECONDS = 3
# A pause between keystrokes is still activity.
_STILL_ACTIVE_SECONDS = 2
# Later than this after a return, a card would interrupt work that has begun.
_LATE_CARD_SECONDS = 30
# Arriving by Take me back would otherwise bring up the card that was just pressed.
_AFTER_GOING_BACK_SECONDS = 30


class TeamView(Struct, frozen=True):
    bound: str | None = None
    """The name of the folder's team."""
    synced_at: float | None = None
    """None for a team that has no hub."""


NO_TEAM = TeamView()


class ShareStage(Enum):
    ASKING = auto()
    SENDING = auto()
    SENT = auto()


class Share(Struct):
    """A note on its way to a team, from its preview until it is sent."""

    branch_id: str
    team: str
    audience: str
    rows: Sequence[tuple[str, str]]
    request: dict[str, object]
    """What the child process sends. It holds what `rows` shows, so a later note cannot go in its place."""
    stage: ShareStage = ShareStage.ASKING
    failure: WherewasiError | None = None


class ActionFailure(Struct, frozen=True):
    """Says why the user could not be taken back, or an alert's action failed."""

    message: str
    hint: str
    offers_worktree: bool = False


class Comparing(Struct, frozen=True):
    """Holds the conflicts that Compare shows, one a page."""

    conflicts: Sequence[ConflictSides]
    first: int


class ShownCard(Struct):
    """Holds all that lasts only while one card is on screen."""

    card: Card
    has_keyboard: bool
    is_checked: bool = False
    """False until git has been asked what moved."""
    is_in_use: bool = False
    """True once the user has pressed something on it."""
    seconds_left: int = _GLANCE_SECONDS
    failure: ActionFailure | None = None
    active_seconds: int = 0


class Offer(Struct, frozen=True):
    """A return to a place, whose card may appear unasked once it has been loaded."""

    place: Place
    away: float | None
    """Seconds, or None where only the journal knows how long it was."""
    made_at: float
    departures: int
    """How often the user had left by then. One more makes the offer void."""

    def with_absence(self, card: Card) -> Card:
        return card if self.away is None else replace(card, away_seconds=int(self.away))


class Decision(Enum):
    SHOW = auto()
    REFRESH = auto()
    NOTHING = auto()


class CardState:
    def __init__(self) -> None:
        self.shown: ShownCard | None = None
        self._departures = 0
        self._offer_without_snapshots: Offer | None = None
        self._gone_back_to: tuple[str, float] = ("", 0)

    def shown_for(self, place: Place) -> ShownCard | None:
        """Return what is shown if it is that branch's card."""
        shown = self.shown
        return shown if shown and shown.card.place.branch.id == place.branch.id else None

    def is_showing_exactly(self, place: Place) -> bool:
        """Say whether the shown card is of that branch, in the same checkout and under the same name."""
        return self.shown is not None and self.shown.card.place == place

    def offer(self, now: float, place: Place, away: float | None) -> Offer:
        """Record that the user has come back. Pass the result to `decide` with the loaded card."""
        self._offer_without_snapshots = None
        return Offer(place, away, now, self._departures)

    def decide(self, now: float, offer: Offer, card: Card, away_after: float) -> Decision:
        """Say what to do with the card that was loaded for an offer."""
        if not card.snapshot_count:
            self._offer_without_snapshots = offer
            return Decision.NOTHING
        if (shown := self.shown_for(offer.place)) and shown.has_keyboard:
            return Decision.REFRESH  # the hotkey was what ended the absence, and its card keeps the keyboard
        branch_id, gone_back_at = self._gone_back_to
        has_gone_back = branch_id == offer.place.branch.id and now - gone_back_at < _AFTER_GOING_BACK_SECONDS
        was_away = offer.away is not None or (card.away_seconds or 0) >= away_after
        is_due = was_away and not has_gone_back and offer.departures == self._departures
        return Decision.SHOW if is_due else Decision.NOTHING

    def synced(self, now: float) -> Offer | None:
        """Return the offer to try again, since a sync may have brought its branch's first snapshot."""
        offer, self._offer_without_snapshots = self._offer_without_snapshots, None
        if offer is None or self.shown or offer.departures != self._departures:
            return None
        return offer if now - offer.made_at <= _LATE_CARD_SECONDS else None

    def user_left(self) -> None:
        """Make every offer so far void."""
        self._departures += 1

    def went_back(self, now: float, place: Place) -> None:
        self._gone_back_to = (place.branch.id, now)

    def show(self, card: Card, has_keyboard: bool) -> None:
        """Put a card on screen. If it is there already, it keeps what git said, but for the band."""
        before = self.shown
        if before is None or not self.is_showing_exactly(card.place):
            self.shown = ShownCard(card, has_keyboard)
            return
        card = _retimed(before.card, like=card)
        if has_keyboard == before.has_keyboard:
            seconds = _READING_SECONDS if before.is_in_use else _GLANCE_SECONDS
            self.shown = replace(before, card=card, seconds_left=seconds, is_checked=False)
        else:
            self.shown = ShownCard(card, has_keyboard)

    def close(self) -> ShownCard | None:
        """Record that no card is shown any more, and return the one that was."""
        shown, self.shown = self.shown, None
        return shown

    def hold(self) -> None:
        """Give the user time to read the card, which they are using."""
        if self.shown:
            self.shown.is_in_use = True
            self.shown.seconds_left = _READING_SECONDS

    def tick(self, *, is_attended: bool, idle_seconds: float) -> bool:
        """Count a second, and say whether the card should now fade.

        `is_attended` says that the pointer or the keyboard is on it. Time away from the desk does not count.
        """
        if (shown := self.shown) is None:
            return False
        if is_attended:
            shown.seconds_left = max(shown.seconds_left, _AFTER_HOVER_SECONDS)
        elif idle_seconds < _STILL_ACTIVE_SECONDS:
            shown.seconds_left -= 1
            return shown.seconds_left <= 0
        return False

    def is_due_a_check(self, idle_seconds: float) -> bool:
        """Count a second, and say whether to ask git again, since the user is at work under the card."""
        if self.shown is None or idle_seconds >= _STILL_ACTIVE_SECONDS:
            return False
        self.shown.active_seconds += 1
        return self.shown.active_seconds % _CHECK_SECONDS == 0

    def update(self, card: Card, is_checked: bool) -> None:
        """Take a newer form of the shown card. One of another branch is ignored."""
        if shown := self.shown_for(card.place):
            if _deserves_another_glance(card, shown.card):
                shown.seconds_left = max(shown.seconds_left, _GLANCE_SECONDS)
            shown.card = _retimed(card, like=shown.card)
            shown.is_checked = is_checked

    def check_failed(self, place: Place, cause: str) -> None:
        """Lower the coverage of a card that git could not check. Its stored part still holds."""
        if shown := self.shown_for(place):
            moved = UpstreamChanges(unchecked=(f"What changed could not be read. {cause}",))
            coverage = shown.card.coverage
            if coverage.band == RICH:
                coverage = Coverage(SPARSE, (INCOMPLETE.reason,))
            self.update(replace(shown.card, moved=moved, coverage=coverage), is_checked=True)


def _retimed(card: Card, like: Card) -> Card:
    return replace(card, away_seconds=like.away_seconds, made_at=like.made_at)


def _deserves_another_glance(card: Card, shown: Card) -> bool:
    is_noted = card.hypothesis != shown.hypothesis and not card.drafted
    has_moved = bool(card.moved.unseen and not shown.moved.unseen) or not set(card.alerts) <= set(
        shown.alerts
    )
    return is_noted or has_moved or any(each not in shown.team_checkpoints for each in card.team_checkpoints)
