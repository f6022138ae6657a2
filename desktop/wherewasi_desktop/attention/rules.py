"""The attention rules: events go in, and snapshots, nudges and cards come out. No Qt, and no clock."""

from collections import deque

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.config import AttentionSettings
from wherewasi.model.focus import FocusKind
from wherewasi.model.places import Place
from wherewasi.model.reading import GLANCE_SECONDS
from wherewasi.model.snapshots import FOCUS, IDLE
from wherewasi.model.text import HOUR

_LONGEST_COOLDOWN = 4 * HOUR
_MOST_DOUBLINGS = 20
# The time of the last input is worked out from two clocks, so two readings of it differ a little.
_READING_JITTER = 0.25
_REMEMBERED_STAYS = 500
_WORK_ELSEWHERE_SECONDS = 5
# Input is read once a second, or a little later. A longer gap between two inputs was a pause.
_LONGEST_INPUT_GAP = 1.5


class TakeSnapshot(Struct, frozen=True):
    """Asks for a snapshot, whose result must be reported to `Attention.saved`."""

    place: Place
    trigger: str
    seen_at: float
    leaving: bool = True


class Arrive(Struct, frozen=True):
    place: Place


class OfferCard(Struct, frozen=True):
    """Asks for a place's card to be shown, if the branch has snapshots."""

    place: Place
    away: float | None
    """The absence in seconds. If None, only the journal can say whether it was long enough."""


class ShowNudge(Struct, frozen=True):
    """Asks for a nudge, whose end must be reported to `Attention.nudge_ended`."""

    place: Place
    ahead_of: str | None = None
    """The trigger, if the user has not left yet."""


class WithdrawNudge(Struct, frozen=True):
    pass


Effect = TakeSnapshot | Arrive | OfferCard | ShowNudge | WithdrawNudge


class Evidence(Struct, frozen=True):
    """Holds what a departure's snapshot showed, which decides whether a nudge is worth it."""

    unexplained: bool
    noted_at: float | None = None
    rebasing: bool = False
    reading_seconds: float = 0
    """The time spent in files that the last note knew nothing of."""


class Arrival(Struct, frozen=True):
    """Says where the user came to, and when."""

    place: Place
    at: float


class _Departure(Struct, frozen=True):
    place: Place
    ask_at: float
    evidence: Evidence | None = None
    ahead_of: str | None = None
    timed: bool = False
    """The stay before it was seen, as a plugin allows on a desktop with no focus signal."""
    input_elsewhere: float = 0
    """The seconds of input in other watched places since."""

    def with_input(self, place: Place, seconds: float) -> "_Departure":
        if _same(self.place, place):
            return self
        return replace(self, input_elsewhere=self.input_elsewhere + seconds)


class Attention:
    def __init__(self, settings: AttentionSettings, *, sees_focus: bool = True) -> None:
        self.settings = settings
        self.paused_until = 0.0
        self.utc_offset = 0.0
        """The local time's offset in seconds, which quiet hours need."""
        self.focused: Place | None = None
        self.sees_focus = sees_focus
        self.unanswered: Place | None = None
        """The place of a nudge that ended while the user was in no repository, until they come to one."""
        self._arrival: Arrival | None = None
        self._fullscreen = False
        self._present_since: float | None = None
        self._awaiting_input_since = 0.0
        self._card_on_input = False
        self._last_input = 0.0
        self._barriers: set[str] = set()
        self._left_at: dict[tuple[str, str], float] = {}
        self._stays: dict[tuple[str, str], deque[tuple[float, float]]] = {}
        self._departure: _Departure | None = None
        self._nudged: _Departure | None = None
        self._nudged_at: float | None = None
        self._ignored = 0

    @property
    def present(self) -> Place | None:
        """Return where the user is at work, as opposed to where the focus merely rests."""
        return self.focused if self._present_since is not None else None

    @property
    def deadline(self) -> float | None:
        """Return the time at which `tick` next has something to decide."""
        return self._departure.ask_at if self._departure and self._departure.evidence else None

    @property
    def elsewhere(self) -> Arrival | None:
        """Return where a saved change would withdraw the nudge. Report one to `worked`."""
        if not self._nudged or not self._arrival or _same(self._nudged.place, self._arrival.place):
            return None
        return self._arrival

    @property
    def is_shut_out(self) -> bool:
        return bool(self._barriers)

    def attends(self, checkout_id: str) -> bool:
        """Say whether what happens in a checkout now is the user's own doing."""
        return not self.sees_focus or bool(self.present and self.present.checkout.id == checkout_id)

    def left_at(self, place: Place) -> float | None:
        return None if _same(self.present, place) else self._left_at.get(_key(place))

    def remember(self, place: Place, seen_at: float | None) -> None:
        """Record when the journal last saw the user at a place, before this run."""
        if seen_at is not None:
            self._left_at.setdefault(_key(place), seen_at)

    def focus(
        self, now: float, whereabouts: FocusKind, place: Place | None = None, fullscreen: bool = False
    ) -> list[Effect]:
        if whereabouts is FocusKind.UNKNOWN:
            return []
        self._fullscreen = fullscreen
        if _same(place, self.focused):
            self.focused = place
            return []
        effects: list[Effect] = []
        if left := self.present:
            effects += self._leave(now, FOCUS)
            self._departure = _Departure(left, now + self.settings.nudge_after, timed=True)
        self.focused = place
        self._come_to(now, place)
        effects += self._enter(now)
        if self._departure and whereabouts is not FocusKind.ELSEWHERE:
            self._departure = replace(self._departure, ask_at=now)
        return effects + self.tick(now)

    def forget_focus(self) -> None:
        """Forget a focused checkout that is no longer watched, so that leaving it saves and asks nothing."""
        self._end_stay(self._present_since or 0)
        self.focused = self._arrival = None

    def activity(self, now: float, last_input: float) -> list[Effect]:
        """Record when the keyboard or mouse was last used, which may end a stay or begin one."""
        if self._barriers or self.focused is None:
            return []
        before, self._last_input = self._last_input, max(last_input, self._last_input)
        effects = self._count_input(before, last_input)
        if self._present_since is not None:
            # Measured from the reading before, which also catches a sleep that nothing announced.
            quiet_from = max(before, self._present_since)
            quiet_until = last_input if last_input > quiet_from + _READING_JITTER else now
            if quiet_until - quiet_from >= self.settings.away_after:
                effects += self._leave(quiet_from, IDLE)
                self._awaiting_input_since, self._card_on_input = quiet_from + _READING_JITTER, True
        if self._present_since is None and last_input > self._awaiting_input_since:
            unseen = self._card_on_input or now - self._awaiting_input_since >= self.settings.away_after
            effects += self._offer_card(now, self.focused) if unseen else []
            effects += self._begin_stay(now, self.focused)
        return effects

    def worked(self, place: Place) -> list[Effect]:
        """Record that the user has worked in a place, after which a note is no longer meant for another."""
        if not self._nudged or _same(self._nudged.place, place):
            return []
        self._ignored += 1
        return self._withdraw()

    def shut_out(self, now: float, barrier: str) -> list[Effect]:
        """Record that the screen locked, or the machine is going to sleep. `barrier` is the trigger."""
        self._barriers.add(barrier)
        self._departure = None
        if self._present_since is None:
            return self._withdraw()
        # A screen that locks itself does so minutes after the user has gone.
        return self._leave(min(max(self._last_input, self._present_since), now), barrier) + self._withdraw()

    def let_in(self, now: float, barrier: str) -> list[Effect]:
        if barrier not in self._barriers:
            return []
        self._barriers.remove(barrier)
        return self._enter(now)

    def switched(self, now: float, left: Place, place: Place, evidence: Evidence) -> list[Effect]:
        """Record that the user switched branch, which leaves one place and comes to another."""
        in_focus = _same(self.focused, left)
        if in_focus or not self.sees_focus:
            self._come_to(now, place)
        if in_focus and self.present:
            self._end_stay(now)
        elif self.sees_focus:  # they have gone elsewhere since making the switch
            self.focused = place if in_focus else self.focused
            self._left_at[_key(place)] = now
            self._departure = _Departure(left, now, evidence)
            return self.tick(now)
        else:
            self._left_at[_key(left)] = now
        self._departure = _Departure(left, now, evidence)
        effects = [*self._welcome_back(place), *self._offer_card(now, place)]
        if in_focus:
            self.focused = place
            effects += self._begin_stay(now, place)
        return effects + self.tick(now)

    def moved(self, now: float, left: Place, place: Place, *, continues: bool) -> list[Effect]:
        """Record a change of branch that is not leaving: an agent's, or one that `continues` the work."""
        was_present = _same(self.present, left)
        if was_present:
            self._end_stay(now)
        if continues and _key(left) in self._stays:
            self._stays[_key(place)] = self._stays[_key(left)].copy()
        elif not was_present and _key(left) in self._left_at:
            self._left_at.setdefault(_key(place), self._left_at[_key(left)])
        if _same(self.focused, left):
            self.focused = place
            self._come_to(now, place)
        return self._begin_stay(now, place) if was_present else []

    def foresee(self, now: float, trigger: str, last: Place | None) -> list[Effect]:
        """Save and nudge ahead of a meeting or the day's end. `last` is where the user worked last."""
        if self._departure:  # they have only just left, and were about to be asked anyway
            self._departure = replace(self._departure, ask_at=now, ahead_of=trigger)
            return self.tick(now)
        if self._barriers or not (place := self.present or (None if self.sees_focus else last)):
            return []
        if self.present:  # so that the work so far counts
            self._end_stay(now)
            self._present_since = now
        self._departure = _Departure(place, now, ahead_of=trigger)
        return [TakeSnapshot(place, trigger, now, leaving=False)]

    def saved(self, now: float, place: Place, evidence: Evidence) -> list[Effect]:
        if self._departure and _same(self._departure.place, place):
            self._departure = replace(self._departure, evidence=evidence)
        return self.tick(now)

    def tick(self, now: float) -> list[Effect]:
        departure = self._departure
        if departure is None or departure.evidence is None or now < departure.ask_at:
            return []
        self._departure = None
        if not self._is_worth_asking(departure, departure.evidence) or not self._may_interrupt(now):
            return []
        self._nudged, self._nudged_at = departure, now
        return [ShowNudge(departure.place, departure.ahead_of)]

    def nudge_ended(self, *, ignored: bool) -> None:
        if ignored and self._nudged:
            self._ignored += 1
            self.unanswered = self._nudged.place if self.sees_focus and not self.focused else None
        self._nudged = None

    def answered(self, place: Place) -> None:
        """Record that the user typed a note, whether or not they were nudged."""
        self._ignored = 0
        self.unanswered = None
        if self._departure and _same(self._departure.place, place):
            self._departure = None

    def pause(self, until: float) -> list[Effect]:
        self.paused_until = until
        return self._withdraw()

    def _come_to(self, now: float, place: Place | None) -> None:
        self._arrival = Arrival(place, now) if place else None
        if place:
            self.unanswered = None

    def _count_input(self, before: float, last_input: float) -> list[Effect]:
        """Add the input since the last reading to what the user has done since leaving each other place."""
        if not (arrival := self._arrival):
            return []
        seconds = min(last_input - max(before, arrival.at), _LONGEST_INPUT_GAP)
        if seconds <= 0:
            return []
        if self._departure:  # its snapshot is slow, and the nudge would come too late
            waiting = self._departure.with_input(arrival.place, seconds)
            self._departure = waiting if waiting.input_elsewhere < _WORK_ELSEWHERE_SECONDS else None
        if self._nudged:
            self._nudged = self._nudged.with_input(arrival.place, seconds)
            if self._nudged.input_elsewhere >= _WORK_ELSEWHERE_SECONDS:
                return self.worked(arrival.place)
        return []

    def _enter(self, now: float) -> list[Effect]:
        """Come to the focused place. After an absence the stay waits for input: it may be in passing."""
        if (place := self.focused) is None or self._barriers:
            return []
        effects = [*self._welcome_back(place), *self._offer_card(now, place)]
        if now - self._left_at.get(_key(place), now) < self.settings.away_after:
            return effects + self._begin_stay(now, place)
        self._awaiting_input_since, self._card_on_input = now, False
        return effects

    def _offer_card(self, now: float, place: Place) -> list[Effect]:
        left_at = self._left_at.get(_key(place))
        if now < self.paused_until or (left_at is not None and now - left_at < self.settings.away_after):
            return []
        return [OfferCard(place, None if left_at is None else now - left_at)]

    def _welcome_back(self, place: Place) -> list[Effect]:
        if self._departure and _same(self._departure.place, place):
            self._departure = None
        return self._withdraw() if self._nudged and _same(self._nudged.place, place) else []

    def _withdraw(self) -> list[Effect]:
        nudged, self._nudged = self._nudged, None
        return [WithdrawNudge()] if nudged else []

    def _begin_stay(self, now: float, place: Place) -> list[Effect]:
        self._present_since = now
        return [Arrive(place)]

    def _end_stay(self, at: float) -> None:
        if self.focused and self._present_since is not None:
            stays = self._stays.setdefault(_key(self.focused), deque(maxlen=_REMEMBERED_STAYS))
            stays.append((self._present_since, at))
            self._left_at[_key(self.focused)] = at
        self._present_since = None

    def _leave(self, at: float, trigger: str) -> list[Effect]:
        self._end_stay(at)
        return [TakeSnapshot(self.focused, trigger, at)] if self.focused else []

    def _is_worth_asking(self, departure: _Departure, evidence: Evidence) -> bool:
        stays = self._stays.get(_key(departure.place), ())
        work = sum(max(end - max(start, evidence.noted_at or start), 0) for start, end in stays)
        enough = work >= self.settings.min_work or not (self.sees_focus or departure.timed)
        has_read = evidence.reading_seconds >= max(self.settings.min_work / 3, GLANCE_SECONDS)
        return (evidence.unexplained or has_read) and enough and not evidence.rebasing

    def _may_interrupt(self, now: float) -> bool:
        settings = self.settings
        doubled = settings.cooldown * 2 ** min(self._ignored, _MOST_DOUBLINGS)
        cooldown = min(doubled, max(_LONGEST_COOLDOWN, settings.cooldown))
        cooling = self._nudged_at is not None and 0 <= now - self._nudged_at < cooldown
        minute = int((now + self.utc_offset) // 60) % (24 * 60)
        quiet = settings.quiet_hours is not None and settings.quiet_hours.covers(minute)
        return not (cooling or quiet or now < self.paused_until or self._fullscreen or self._barriers)


def _key(place: Place) -> tuple[str, str]:
    return place.checkout.id, place.branch.id


def _same(one: Place | None, other: Place | None) -> bool:
    """Compare two places by their ids, since names change."""
    return one is not None and other is not None and _key(one) == _key(other)
