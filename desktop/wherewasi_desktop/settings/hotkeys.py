"""Telling whether a hotkey can be had."""

from msgspec.structs import asdict

from wherewasi.config.toml_values import Amendment, Value
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Action, Hotkeys
from wherewasi_desktop.settings.form import Form
from wherewasi_desktop.settings.views.file_panels import HOTKEYS
from wherewasi_desktop.settings.views.hotkey_field import HotkeyField
from wherewasi_desktop.widgets.form_rows import Panel
from wherewasi_desktop.widgets.theme import Tone

_UNAVAILABLE = (
    "This desktop lets no app register a hotkey. In its own keyboard settings, bind keys to the commands "
    "wherewasi prompt, wherewasi card and wherewasi find."
)


class HotkeyChecker:
    def __init__(self, form: Form, panel: Panel, hotkeys: Hotkeys | None) -> None:
        self._form, self._panel, self._hotkeys = form, panel, hotkeys
        self._refused: set[str] = set()
        form.objections.append(self._object)
        form.shown.connect(self._show_refused)
        if hotkeys is None:
            panel.about.say(_UNAVAILABLE, Tone.CAUTION)

    def take_refused(self, keys: set[str]) -> None:
        """Those that the tray asked for in vain."""
        self._refused = keys if self._hotkeys else set()
        self._show_refused()

    def _show_refused(self) -> None:
        for field in self._panel.findChildren(HotkeyField):
            if field.recorder.keys in self._refused and field.message.isHidden():
                field.object_to(f"The tray could not have {field.recorder.keys}. Choose other keys.")

    def _object(self, key: str, keys: Value | Amendment) -> str | None:
        if not key.startswith("hotkeys.") or not keys:
            return None
        hotkey = Hotkey.parse(str(keys))
        # Ours first: the tray holds them, so a trial would blame another program.
        for name, (title, _) in HOTKEYS.items():
            if self._form.editing.value(f"hotkeys.{name}") == str(hotkey):
                return None if key == f"hotkeys.{name}" else f"{hotkey} is already the hotkey for “{title}”."
        if self._hotkeys is None or hotkey in asdict(self._form.editing.settings.hotkeys).values():
            return None
        refusal = self._hotkeys.bind({hotkey: Action("", lambda: None)}).get(hotkey)
        self._hotkeys.bind({})
        return f"{hotkey} {refusal}. Choose other keys." if refusal else None
