"""Meeting the user: the first run, and the offer to watch a repository."""

from collections.abc import Callable

from wherewasi.engine import Engine
from wherewasi_desktop.notices import Notices
from wherewasi_desktop.observer import Observer
from wherewasi_desktop.tasks import Lane
from wherewasi_desktop.windows.look import Look
from wherewasi_desktop.windows.placement import Corner


class Greeting:
    def __init__(
        self,
        engine: Engine,
        observer: Observer,
        git_lane: Lane,
        notices: Notices,
        look: Look,
        corner: Corner,
        open_welcome: Callable[[], None],
    ) -> None:
        self.is_welcoming = False

    def start(self) -> None: ...
