"""The Accessibility permission, which window titles need."""

import json
from pathlib import Path

import ApplicationServices

from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import StatusChanges
from wherewasi_desktop.platforms.macos.responsible import find_responsible

PERMISSIONS_CHANGED = "com.apple.accessibility.api"
_NAME = "window titles"
_WHY = "To tell which project an editor shows, wherewasi reads window titles. It never stores them."
_WHERE = "System Settings > Privacy & Security > Accessibility"


class Permission:
    def __init__(self, data_dir: Path, changes: StatusChanges) -> None:
        self._asked_file, self._changes = data_dir / "accessibility-asked", changes
        self._holder = find_responsible()
        self.is_granted = bool(ApplicationServices.AXIsProcessTrusted())
        self._is_stale = False

    @property
    def status(self) -> Check:
        holder = self._holder.path
        if not self.is_granted:
            remedy = f"Allow {holder} in {_WHERE}. If it is allowed already, remove it and add it again."
            return Check(_NAME, False, f"{_WHY} {remedy}")
        if self._is_stale:
            remedy = f"Remove {holder} from {_WHERE}, and add it again."
            return Check(_NAME, False, f"macOS refuses window titles, as it may after an update. {remedy}")
        return Check(_NAME, True, f"By the Accessibility permission of {holder}.")

    def ask_once(self) -> None:
        """Ask once for each holder, since the tray has another at login than in a terminal.

        macOS's dialog also adds the holder to its list. A user who withdraws the permission is not asked.
        """
        line = json.dumps(self._holder.identity) + "\n"
        try:
            with self._asked_file.open("a+", encoding="ascii", errors="replace") as asked:
                asked.seek(0)
                if line in asked.readlines():
                    return
                asked.write(line)
        except OSError:
            return
        if not self.is_granted:
            ApplicationServices.AXIsProcessTrustedWithOptions(
                {ApplicationServices.kAXTrustedCheckOptionPrompt: True}
            )

    def read_again(self) -> None:
        if (granted := bool(ApplicationServices.AXIsProcessTrusted())) != self.is_granted:
            self.is_granted, self._is_stale = granted, False
            self._changes.announce()

    def note_use(self, refused: bool) -> None:
        """macOS can go on calling a process trusted while it refuses each of its requests."""
        if refused != self._is_stale:
            self._is_stale = refused
            self._changes.announce()
