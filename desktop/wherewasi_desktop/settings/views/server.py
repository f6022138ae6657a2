"""The panel of the HTTP server: whether and where it listens, and who is let in."""

from wherewasi.config.settings import ServeSettings
from wherewasi.config.toml_values import Value
from wherewasi.model.hosts import EVERY_NETWORK, is_loopback
from wherewasi_desktop.settings.views.fields import Field, FlagField, TextField
from wherewasi_desktop.settings.views.lists import EditableList, ListField
from wherewasi_desktop.widgets.controls import Button
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.inputs import Choice
from wherewasi_desktop.widgets.theme import Theme

_ABOUT = "The journal for a phone and for scripts, while this machine is awake. Each needs a token."
_TOKENS = "For a script, wherewasi tokens add NAME makes one."
_TLS = "Beyond this machine. Turn it off only on a tailnet, or behind a proxy."
_PROXIES = "Other names under which the server is reached, such as a proxy's."


class ReachField(Field):
    """The address, as a choice between two kinds. One of the same kind that was typed is left alone."""

    def __init__(self, theme: Theme) -> None:
        title = "Reachable from"
        labels = {ServeSettings().host: "This machine only", EVERY_NETWORK: "The network"}
        choice = Choice(theme, title, labels)
        super().__init__(theme, "serve.host", title, "A phone needs the network.", choice)
        self.choice, self._shown = choice, choice.value
        choice.chosen.connect(self._choose)

    def show_value(self, value: Value) -> None:
        self._shown = ServeSettings().host if is_loopback(str(value)) else EVERY_NETWORK
        self.choice.show_value(self._shown)

    def _choose(self, host: str) -> None:
        if host != self._shown:
            self.edited.emit(host)


class PortField(TextField):
    def _read(self, text: str) -> Value:
        """What is no number goes on as text, for the setting's reader to refuse."""
        try:
            return int(text)
        except ValueError:
            return text


class ServingPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Phone & HTTP", _ABOUT)
        self.retry, self.pair = Button(theme, "Try again"), Button(theme, "Pair a phone…", primary=True)
        self.state, self.reach = Row(theme, "Reading…", "", self.retry), ReachField(theme)
        self.retry.hide()
        self.group(
            "",
            FlagField(theme, "serve.enabled", "Serve the journal", "The tray keeps the server running."),
            self.reach,
            PortField(theme, "serve.port", "Port", "0 takes any that is free.", ems=5.5),
            self.state,
        )
        self.heading = Row(theme, "Reading…", _TOKENS, self.pair)
        self.items = EditableList(theme, "Revoke", self.pair, is_verb_shown=True)
        self.heading.lines.insertWidget(1, self.items)
        self.group("Phones and tokens", self.heading)
        self.address = TextField(
            theme, "serve.host", "Address", "Such as a tailnet's. 0.0.0.0 is every network."
        )
        self.group(
            "Advanced",
            self.address,
            FlagField(theme, "serve.tls", "Use TLS", _TLS),
            TextField(theme, "serve.tls_cert", "Certificate", "A PEM file.", "A self-signed one"),
            TextField(theme, "serve.tls_key", "Its key", "A PEM file.", "In the certificate's file"),
            ListField(theme, "serve.allow_hosts", "Host names", _PROXIES, "desk.example.com"),
        )
