"""Where settings, the store, logs and the instance lock live."""

import os
import stat
import sys
from pathlib import Path

from msgspec import Struct

from wherewasi.model.errors import ForbiddenError, UnavailableError

HOME_VARIABLE = "WHEREWASI_HOME"
_LONGEST_SOCKET_PATH = 100
_STORE_PYTHON = "PythonSoftwareFoundation.Python."


class Home(Struct, frozen=True):
    config_dir: Path
    data_dir: Path

    @classmethod
    def at(cls, folder: Path) -> "Home":
        folder = folder.expanduser().resolve()
        return cls(folder, folder)

    @classmethod
    def from_environment(cls) -> "Home":
        if folder := os.environ.get(HOME_VARIABLE):
            return cls.at(Path(folder))
        import platformdirs

        folders = platformdirs.PlatformDirs("wherewasi", appauthor=False)
        usual = cls(folders.user_config_path, folders.user_data_path)
        if sys.platform == "win32":
            outside = cls.at(home_outside_app_data())
            is_wanted = outside.store_file.exists() or _STORE_PYTHON in sys.base_prefix
            if is_wanted and not usual.store_file.exists():
                return outside
        return usual

    @property
    def config_file(self) -> Path:
        return self.config_dir / "config.toml"

    @property
    def store_file(self) -> Path:
        return self.data_dir / "journal.db"

    @property
    def log_file(self) -> Path:
        return self.data_dir / "tray.log"

    @property
    def lock_file(self) -> Path:
        return self.data_dir / "tray.lock"

    def socket_file(self) -> Path:
        """In the data folder, unless that path is longer than a socket's may be.

        On Windows it is a plain file, in which the running tray names its pipe.
        """
        usual = self.data_dir / "tray.sock"
        if sys.platform == "win32":
            return usual
        if len(os.fsencode(usual)) <= _LONGEST_SOCKET_PATH:
            return usual
        import hashlib  # late, since an agent's hook waits for this module
        import tempfile

        folder = Path(tempfile.gettempdir()) / f"wherewasi-{os.getuid()}"
        make_private_folder(folder)
        return folder / f"{hashlib.sha256(os.fsencode(usual)).hexdigest()[:16]}.sock"


def home_outside_app_data() -> Path:
    """Return the home for the Microsoft Store's Python. Windows deletes its part of AppData along with it."""
    return Path.home() / ".wherewasi"


def is_kept_by_store_python(home: Home) -> bool:
    return _STORE_PYTHON in os.path.realpath(home.store_file)


def make_private_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sys.platform == "win32":
            from wherewasi.system.win32.access import keep_to_owner

            keep_to_owner(folder)
            return
        found = folder.stat()
        if found.st_uid != os.getuid():
            raise ForbiddenError(
                f"{folder} belongs to another user.",
                f"Run wherewasi as that user, or set {HOME_VARIABLE} to a folder of your own.",
            )
        if stat.S_IMODE(found.st_mode) & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise UnavailableError(
            f"Cannot use {folder} for wherewasi's data: {error.strerror}.",
            f"Make it a folder that you can write to, or set {HOME_VARIABLE} to another.",
        ) from error
