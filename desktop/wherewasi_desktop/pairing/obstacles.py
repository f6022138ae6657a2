"""Why a phone cannot reach the journal yet, and what the user can do about it."""

from collections.abc import Callable

from msgspec import Struct

from wherewasi.config.save import save_settings
from wherewasi.config.settings import ServeSettings
from wherewasi.engine import Engine
from wherewasi.model.hosts import EVERY_NETWORK, is_loopback
from wherewasi.setup.pair_phone import running_servers
from wherewasi_desktop.runtime.tray_status import RETRY_SERVER, ask_about_server

_NO_TRAY = "It runs the server. Start wherewasi tray, and the code appears here."


class Obstacle(Struct, frozen=True):
    title: str
    words: str = ""
    button: str = ""
    remedy: Callable[[Engine], object] | None = None


def find_obstacle(engine: Engine) -> Obstacle:
    wanted = engine.settings.serve
    if not wanted.enabled or is_loopback(wanted.host):
        is_local = wanted.enabled or running_servers(engine)
        title = "Only this machine can reach the server" if is_local else "The server is off"
        return Obstacle(title, _offer(wanted), "Turn on for the network", _open_to_network)
    if (state := ask_about_server(engine.home)) is None:
        return Obstacle("The tray is not running", _NO_TRAY)
    if state.problem:
        return Obstacle("The server is not running", state.problem, "Try again", _retry)
    return Obstacle("Starting the server…")


def _offer(wanted: ServeSettings) -> str:
    where = "any network that this machine joins" if is_loopback(wanted.host) else wanted.host
    sealed = (
        "Traffic is encrypted" if wanted.tls else "TLS is off in your settings, so traffic is not encrypted"
    )
    has_proxy = wanted.enabled and wanted.allow_hosts
    proxy = " Through your proxy, wherewasi pair --url works as things are." if has_proxy else ""
    return (
        f"A phone reads the journal from this machine. Turned on, the server listens on {where}, and lets in "
        f"only paired phones and tokens. {sealed}. Turn it off in Settings, under Devices.{proxy}"
    )


def _open_to_network(engine: Engine) -> None:
    """An address that the user chose, such as a tailnet's, is not widened."""
    host = {"host": EVERY_NETWORK} if is_loopback(engine.settings.serve.host) else {}
    save_settings(engine.home.config_file, "serve", {"enabled": True, **host})


def _retry(engine: Engine) -> None:
    ask_about_server(engine.home, RETRY_SERVER)
