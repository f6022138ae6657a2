"""What the tray has seen since `doctor --live` began. It holds no title, path or note."""

from msgspec import Struct

# The kinds of window that are no editor on a watched checkout.
UNWATCHED = "unwatched"
UNPLACED = "unplaced"
OTHER = "other"

# What can come of Take me back.
OPENED = "opened"
NOT_OPENED = "not opened"


class LiveFacts(Struct):
    desktop: str = ""
    """The class that reports the focus, and Qt's platform."""
    failed_checks: list[str] = []
    """Only their names, since a detail may hold a path."""
    watches_any: bool = False
    others_seen: list[str] = []
    editor: str | None = None
    """The short name of the last editor that was seen on a watched checkout."""
    knows_file: bool = False
    has_left_editor: bool = False
    hotkey: str | None = None
    """The keys for the card, if they could be bound."""
    is_hotkey_pressed: bool = False
    is_card_shown: bool = False
    card_has_keyboard: bool = False
    is_card_checked: bool = False
    going_back: str | None = None
    is_back_in_editor: bool = False
