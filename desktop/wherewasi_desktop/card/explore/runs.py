"""The explores of this tray, one for each branch. They go on whether or not a card shows them."""

from PySide6.QtCore import QObject, Qt, Signal

from wherewasi.model.places import Place
from wherewasi.system.home import Home
from wherewasi_desktop.card.explore.process import ExploreProcess
from wherewasi_desktop.card.explore.state import Answer, ExploreRun


class ExploreRuns(QObject):
    changed = Signal(object, object)
    """With the place and its run."""

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._home = home
        self._runs: dict[str, ExploreRun] = {}
        self._children: list[ExploreProcess] = []

    def of(self, place: Place) -> ExploreRun | None:
        return self._runs.get(place.branch.id)

    def start(self, place: Place) -> None:
        if (run := self.of(place)) and run.is_active:
            return
        child = ExploreProcess(self._home, place)
        child.changed.connect(self._pass_on)
        # Later, since a process must not be destroyed inside its own signal.
        child.gone.connect(self._release, Qt.ConnectionType.QueuedConnection)
        self._children.append(child)
        self._runs[place.branch.id] = child.run
        self.changed.emit(place, child.run)
        child.start()

    def answer(self, place: Place, answer: Answer) -> None:
        for child in self._children:
            if child.run is self.of(place):
                child.answer(answer)

    def forget(self, place: Place) -> None:
        """Once its result has been seen. The findings are in the journal."""
        if (run := self.of(place)) and not run.is_active:
            del self._runs[place.branch.id]

    def close(self) -> None:
        for child in self._children:
            child.close()

    def _pass_on(self) -> None:
        if isinstance(child := self.sender(), ExploreProcess):
            self.changed.emit(child.place, child.run)

    def _release(self) -> None:
        self._children = [child for child in self._children if child is not self.sender()]
