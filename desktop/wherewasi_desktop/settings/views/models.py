"""The panel of models: the one behind search by meaning, and the one for chat."""

from PySide6.QtCore import Signal

from wherewasi.config import ModelSettings
from wherewasi_desktop.settings.views.fields import WIDE, ChoiceField, TextField
from wherewasi_desktop.widgets.controls import Bar, Button
from wherewasi_desktop.widgets.form_rows import Group, Panel, Row
from wherewasi_desktop.widgets.inputs import Choice, LineEdit
from wherewasi_desktop.widgets.theme import Theme

_SERVERS = {"ollama": "Ollama", "openai": "OpenAI"}
_SENT = "Your queries, notes and a few changed lines go to"
_WHAT_IT_MEANS = {
    "local": "Downloaded once. Your notes stay here.",
    "ollama": f"{_SENT} that server.",
    "openai": f"{_SENT} OpenAI, or a compatible server.",
    "off": "Search is by keyword only.",
}
_CHAT = "It gets your question or hypothesis, and what was found."
_USUAL = "The usual one"
_KEY = "A name from Keys below, not the key."


class ModelsPanel(Panel):
    """Embeddings apply by a button, since a switch is tried first and embeds everything again."""

    touched = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Models")
        self.provider = Choice(theme, "Embeddings", {"local": "Local", **_SERVERS, "off": "Off"})
        names = {"model": "Embedding model", "url": "Embedding server", "key": "Embedding key's name"}
        self.lines = {part: LineEdit(theme, name, _USUAL, WIDE) for part, name in names.items()}
        self.use, self.bar = Button(theme, "Try and use"), Bar(theme)
        self.status = Row(theme, "Reading…", "", self.use)
        self.status.lines.insertWidget(1, self.bar)
        self.bar.hide()
        self._meaning = Row(theme, "Embeddings", "", self.provider)
        self._model = Row(theme, "Model", "", self.lines["model"])
        self._server = (
            Row(theme, "Server", "", self.lines["url"]),
            Row(theme, "Key", _KEY, self.lines["key"]),
        )
        self._embedding = self.group(
            "Search by meaning", self._meaning, self._model, *self._server, self.status
        )
        self._chat = ChoiceField(theme, "chat.provider", "Chat", _CHAT, {"off": "Off", **_SERVERS})
        self._chat_parts = (
            TextField(theme, "chat.model", "Chat model", "", _USUAL),
            TextField(theme, "chat.url", "Chat server", "", _USUAL),
            TextField(theme, "chat.key", "Chat key", _KEY, _USUAL),
        )
        self._chatting: Group = self.group("Answers and summaries", self._chat, *self._chat_parts)
        self.provider.chosen.connect(self._switch_provider)
        for line in self.lines.values():
            line.textEdited.connect(self.touched)
            line.abandoned.connect(self.touched)
            line.returnPressed.connect(self.use.click)
        self._typed_for: dict[str, ModelSettings] = {}
        self.show_choice(ModelSettings("local"))

    @property
    def wanted(self) -> ModelSettings:
        return self._typed(self.provider.value)

    def show_choice(self, choice: ModelSettings) -> None:
        self._shown = choice.provider
        self.provider.show_value(choice.provider)
        for part, line in self.lines.items():
            line.show_text(getattr(choice, part))
        self._meaning.about.say(_WHAT_IT_MEANS[choice.provider])
        self._model.about.say("A hub name, a folder, or multilingual." if choice.provider == "local" else "")
        self._embedding.set_shown(self._model, choice.provider != "off")
        for each in self._server:
            self._embedding.set_shown(each, choice.provider in _SERVERS)

    def show_chat(self, is_on: bool) -> None:
        for each in self._chat_parts:
            self._chatting.set_shown(each, is_on or not each.message.isHidden())

    def _typed(self, provider: str) -> ModelSettings:
        return ModelSettings(provider, **{part: line.text().strip() for part, line in self.lines.items()})

    def _switch_provider(self, provider: str) -> None:
        """One provider's model means nothing to another, but is there again on switching back."""
        self._typed_for[self._shown] = self._typed(self._shown)
        self.show_choice(self._typed_for.get(provider, ModelSettings(provider)))
        self.touched.emit()
