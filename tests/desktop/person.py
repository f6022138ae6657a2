"""A person at a desk, played against the attention rules second by second."""

from pathlib import Path

from wherewasi.config import AttentionSettings
from wherewasi.model.focus import FocusKind
from wherewasi.model.places import Branch, Checkout, Place, Project
from wherewasi.model.text import HOUR
from wherewasi_desktop.attention import rules

NUDGE_SECONDS = 20


def place(project, branch):
    return Place(
        Checkout(project, Path(project), project, Project(project, project)),
        Branch(f"{project}/{branch}", branch),
    )


class Person:
    """Stands in for the journal too: which places have snapshots, and which have unexplained work."""

    def __init__(self, sees_focus=True, **settings):
        self.attention = rules.Attention(AttentionSettings(**settings), sees_focus=sees_focus)
        self.now = self.last_input = 9 * HOUR
        self.cards, self.nudges, self.snapshots = [], [], []
        self.nudge = None
        self.rebasing = False
        self._nudged_at = 0
        self._unexplained, self._noted_at = set(), {}

    def open(self, where, by_hand=True):
        self._go(FocusKind.WORK, where, by_hand=by_hand)

    def browse(self, fullscreen=False):
        self._go(FocusKind.ELSEWHERE, fullscreen=fullscreen)

    def call(self, fullscreen=False):
        self._go(FocusKind.CALL, fullscreen=fullscreen)

    def edit(self, seconds):
        self._unexplained.add(self.attention.focused)
        self.read(seconds)

    def save(self):
        if arrival := self.attention.elsewhere:
            self.apply(self.attention.worked(arrival.place))

    def read(self, seconds):
        self._pass(seconds, at_keyboard=True)

    def walk_off(self, seconds):
        self._pass(seconds, at_keyboard=False)

    def switch(self, to, left=None):
        left = left or self.attention.focused
        self.snapshots.append((left, "branch"))
        self.apply(self.attention.switched(self.now, left, to, self._evidence(left)))

    def note(self, where=None):
        where, self.nudge = where or self.nudge, None
        self._unexplained.discard(where)
        self._noted_at[where] = self.now
        self.attention.nudge_ended(ignored=False)
        self.attention.answered(where)

    def apply(self, effects):
        for effect in effects:
            match effect:
                case rules.TakeSnapshot(where, trigger):
                    self.snapshots.append((where, trigger))
                    self.apply(self.attention.saved(self.now, where, self._evidence(where)))
                case rules.OfferCard(where) if any(where == each for each, _ in self.snapshots):
                    self.cards.append(where)
                case rules.ShowNudge(where):
                    self.nudges.append(self.now)
                    self.nudge, self._nudged_at = where, self.now
                case rules.WithdrawNudge():
                    self.nudge = None

    def _evidence(self, where):
        return rules.Evidence(where in self._unexplained, self._noted_at.get(where), self.rebasing)

    def _go(self, whereabouts, where=None, fullscreen=False, by_hand=True):
        self.last_input = self.now if by_hand else self.last_input
        self.apply(self.attention.focus(self.now, whereabouts, where, fullscreen))

    def _pass(self, seconds, at_keyboard):
        for _ in range(seconds):
            self.now += 1
            self.last_input = self.now if at_keyboard else self.last_input
            self.apply(self.attention.activity(self.now, self.last_input))
            if self.attention.deadline is not None:
                self.apply(self.attention.tick(self.now))
            if self.nudge and self.now - self._nudged_at >= NUDGE_SECONDS:
                self.nudge = None
                self.attention.nudge_ended(ignored=True)
