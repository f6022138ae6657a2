import pytest

from wherewasi_desktop.card.views.window import CardWindow


@pytest.fixture
def show(qtbot, theme):
    window = CardWindow(theme, takes_keyboard=True)
    window.page_turned.connect(window.fit)
    qtbot.addWidget(window)

    def show(card, run=None, is_checked=True):
        window.fill(card, run, is_checked)
        window.fit()
        window.present()
        return window

    return show
