"""The tray's pause. It is a file, so that a starting tray knows of it before it opens the journal."""

from contextlib import suppress

from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import HOUR
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import Home, make_private_folder

_FILE = "paused-until"


def paused_until(home: Home, now: float) -> float | None:
    with suppress(OSError, ValueError):
        until = float((home.data_dir / _FILE).read_text(encoding="ascii"))
        # One that lies much further off was set by a wrong clock, and would silence the tray unnoticed.
        return until if now < until < now + 2 * HOUR else None
    return None


def pause(home: Home, now: float, *, wanted: bool = True) -> None:
    """Pause the tray for an hour from now, or end the pause."""
    make_private_folder(home.data_dir)
    file = home.data_dir / _FILE
    try:
        if wanted:
            write_atomically(file, str(now + HOUR).encode(), synced=False)
        else:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise UnavailableError(
            f"Cannot write {file}: {error.strerror}.", "Free some space, or make its folder writable."
        ) from error
