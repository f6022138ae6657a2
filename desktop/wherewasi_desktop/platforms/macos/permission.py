"""The Accessibility permission, which window titles need."""

import sys
from pathlib import Path

import ApplicationServices

from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import StatusChanges

PERMISSIONS_CHANGED = "com.apple.accessibility.api"
_NAME = "window titles"
_WHY = "To tell which project an editor shows, wherewasi reads window titles. It never stores them."
_WHERE = "System Settings > Privacy & Security > Accessibility"


class Permission:
    def __init__(self, data_dir: Path, changes: StatusChanges) -> None:
        self._asked_file, self._changes = data_dir / "accessibility-asked", changes
        self.is_granted = bool(ApplicationServices.AXIsProcessTrusted())
        self._is_stale = False

    @property
    def status(self) -> Check:
        # macOS holds responsible the app that a process descends from.
        holder = "wherewasi" if getattr(sys, "frozen", False) else "Python, or the terminal that started it,"
        if not self.is_granted:
            return Check(_NAME, False, f"{_WHY} Allow {holder} in {_WHERE}.")
        if self._is_stale:
            remedy = f"Remove {holder} from {_WHERE}, and add it again."
            return Check(_NAME, False, f"macOS refuses window titles, as it may after an update. {remedy}")
        return Check(_NAME, True, "By the Accessibility permission.")

    def ask_once(self) -> None:
        """macOS's dialog also adds us to its list. A user who withdraws the permission is not asked."""
        try:
            self._asked_file.touch(exist_ok=False)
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
