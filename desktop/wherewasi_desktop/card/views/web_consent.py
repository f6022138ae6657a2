"""Draws the question before the first web search: what would be sent, and where."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.card.explore.state import PlanStep
from wherewasi_desktop.card.views.list_items import source_name
from wherewasi_desktop.widgets.controls import Well, column
from wherewasi_desktop.widgets.lists import Rows
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

QUESTION = "Search the web too?"
_TERMS = "Nothing has been sent yet. A yes holds for later explores too. Code and diffs are never sent."
# What the user agrees to must not be elided.
_EVERY_LINE = 10_000


class _StepRow(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._where = Text(theme, theme.caption, lines=_EVERY_LINE)
        self._what = Text(theme, theme.small, lines=_EVERY_LINE)
        column(self, self._where, self._what, gap=1)

    def fill(self, step: PlanStep) -> None:
        where = f"to {step.to}" if step.to else "on this machine"
        self._where.say(f"{source_name(step.source)}, {where}", Tone.TEXT if step.to else Tone.QUIET)
        self._what.say(step.sends, Tone.TEXT if step.needs_consent else Tone.QUIET)


class WebConsent(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._asked, self._others = (Rows(lambda: _StepRow(theme), gap=7) for _ in range(2))
        self._others_title = Caption(theme)
        box = Well(theme, outline=Tone.ACCENT)
        column(box, self._asked, margins=(10, 8, 10, 9))
        title = Text(theme, theme.headline, text=QUESTION)
        terms = Text(theme, theme.body, Tone.QUIET, _TERMS, lines=4)
        column(self, title, terms, box, 4, self._others_title, self._others, gap=8)

    def fill(self, plan: Sequence[PlanStep], conceals: bool) -> None:
        if conceals:  # the query is made from the note
            plan = [replace(step, sends="Hidden while you are presenting") for step in plan]
        asked = [step for step in plan if step.needs_consent]
        others = [step for step in plan if step.to and not step.needs_consent]
        for rows, steps in (self._asked, asked), (self._others, others):
            for each, step in zip(rows.take(len(steps)), steps, strict=True):
                each.fill(step)
        self._others_title.say("The other sources send this, with or without the web" if others else None)
