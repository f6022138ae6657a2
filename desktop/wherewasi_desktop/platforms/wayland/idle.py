"""Idleness on Wayland, by its idle protocols. So little of the wire format is needed that no library is."""

import struct
import time

from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms.wayland import find_sockets
from wherewasi_desktop.platforms.wayland.bus import Bus, Interface
from wherewasi_desktop.platforms.wayland.stream import Stream

_HEADER = struct.Struct("=II")
# Objects are numbered in the order in which they are made.
_DISPLAY, _REGISTRY, _LISTED, _SEAT, _NOTIFIER, _NOTIFICATION = range(1, 7)
_STANDARD, _KDE = "ext_idle_notifier_v1", "org_kde_kwin_idle"
_IDLED = 0
_QUIET_SECONDS = 1
_MUTTER = Interface(
    "org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"
)


class ProtocolIdle:
    """The compositor says when a second has passed without input, and when input comes again."""

    def __init__(self) -> None:
        self._offered: dict[str, tuple[int, int]] = {}
        self._works = self._is_idle = False
        self._last_input = 0.0
        self._stream = Stream(find_sockets.wayland_socket)
        self._stream.opened.connect(self._list_protocols)
        self._stream.received.connect(self._read)
        self._stream.lost.connect(self._forget)
        self._stream.open()

    @property
    def status(self) -> Check:
        missing = "This compositor has no idle protocol, so idleness goes unnoticed."
        return Check("idle", self._works, "From the compositor." if self._works else missing)

    def seconds(self) -> float | None:
        quiet = _now() - self._last_input
        return None if not self._works else quiet if self._is_idle else min(quiet, _QUIET_SECONDS)

    def close(self) -> None:
        self._stream.close()

    def _list_protocols(self) -> None:
        self._request(_DISPLAY, 1, _REGISTRY)
        self._request(_DISPLAY, 0, _LISTED)

    def _forget(self) -> None:
        self._works, self._offered = False, {}

    def _read(self) -> None:
        unread = self._stream.unread
        while len(unread) >= _HEADER.size:
            sender, word = _HEADER.unpack_from(unread)
            size = max(word >> 16, _HEADER.size)
            if len(unread) < size:
                return
            body = bytes(unread[_HEADER.size : size])
            del unread[:size]
            self._take(sender, word & 0xFFFF, body)

    def _take(self, sender: int, event: int, body: bytes) -> None:
        if sender == _REGISTRY and event == 0:
            number, length = _HEADER.unpack_from(body)
            name = body[_HEADER.size :][: length - 1].decode(errors="replace")
            self._offered.setdefault(name, (number, struct.unpack("=I", body[-4:])[0]))
        elif sender == _LISTED:
            self._subscribe()
        elif sender == _NOTIFICATION:
            self._is_idle = event == _IDLED
            self._last_input = _now() - (_QUIET_SECONDS if self._is_idle else 0)

    def _subscribe(self) -> None:
        protocol = next((name for name in (_STANDARD, _KDE) if name in self._offered), None)
        if protocol is None or "wl_seat" not in self._offered:
            return
        version = min(self._offered[protocol][1], 2) if protocol == _STANDARD else 1
        self._bind("wl_seat", 1, _SEAT)
        self._bind(protocol, version, _NOTIFIER)
        if protocol == _KDE:
            self._request(_NOTIFIER, 0, _NOTIFICATION, _SEAT, _QUIET_SECONDS * 1000)
        else:  # version 2 has a request that a playing video does not hold off
            self._request(_NOTIFIER, 2 if version == 2 else 1, _NOTIFICATION, _QUIET_SECONDS * 1000, _SEAT)
        self._works, self._is_idle, self._last_input = True, False, _now()

    def _bind(self, name: str, version: int, as_object: int) -> None:
        self._request(_REGISTRY, 0, self._offered[name][0], name, version, as_object)

    def _request(self, target: int, opcode: int, *arguments: int | str) -> None:
        body = b"".join(map(_packed, arguments))
        self._stream.send(_HEADER.pack(target, (_HEADER.size + len(body)) << 16 | opcode) + body)


class MutterIdle:
    """GNOME has neither protocol, and must be asked."""

    status = Check("idle", True, "From GNOME's idle monitor.")

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def seconds(self) -> float | None:
        reply = self._bus.call(_MUTTER, "GetIdletime")
        return float(reply[0] / 1000) if reply else None


def _packed(argument: int | str) -> bytes:
    if isinstance(argument, int):
        return struct.pack("=I", argument)
    return struct.pack(f"=I{len(argument) // 4 * 4 + 4}s", len(argument) + 1, argument.encode())


def _now() -> float:
    """Unlike the monotonic clock, it goes on through a suspend."""
    return time.time()
