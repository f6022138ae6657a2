"""The session bus, read from Qt's event loop. PySide's own binding cannot unpack dictionaries."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageType, new_method_call, new_method_return
from jeepney.io.blocking import open_dbus_connection
from msgspec import Struct
from PySide6.QtCore import QObject, QSocketNotifier, QTimer

Body = tuple[Any, ...]
_REPLY_SECONDS = 1


class Interface(Struct, frozen=True):
    owner: str
    path: str
    name: str


_DAEMON = Interface("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


class Bus(QObject):
    """Without a bus, every call answers None and nothing is heard."""

    def __init__(self) -> None:
        super().__init__()
        self._connection: Any = None
        self._listeners: list[tuple[Any, Callable[[Any], None]]] = []
        self._awaited: dict[int, Callable[[Body | None], None]] = {}
        self._unhandled: deque[Any] = deque()
        with suppress(OSError, KeyError, ValueError, RuntimeError):
            self._connection = open_dbus_connection()
            self._notifier = QSocketNotifier(self._connection.sock.fileno(), QSocketNotifier.Type.Read, self)
            self._notifier.activated.connect(self._drain)

    @property
    def own_name(self) -> str:
        return self._connection.unique_name if self._connection else ""

    def call(self, target: Interface, method: str, signature: str = "", *arguments: object) -> Body | None:
        """Waits for the reply, so it is only for a service that is running. None if that fails."""
        if (serial := self._send(target, method, signature, arguments)) is None:
            return None
        QTimer.singleShot(0, self, self._drain)  # what comes in with the reply wakes no notifier
        with suppress(OSError):
            while _replies_to(message := self._connection.receive(timeout=_REPLY_SECONDS)) != serial:
                self._unhandled.append(message)
            return _body_of(message)
        return None

    def ask(
        self,
        target: Interface,
        method: str,
        signature: str = "",
        *arguments: object,
        then: Callable[[Body | None], None] = lambda _: None,
    ) -> None:
        if (serial := self._send(target, method, signature, arguments)) is None:
            then(None)
        else:
            self._awaited[serial] = then

    def listen(self, source: Interface, signal: str, heard: Callable[..., None]) -> None:
        self._add_match(
            MatchRule(type="signal", interface=source.name, path=source.path, member=signal), heard
        )

    def serve(self, interface: str, method: str, called: Callable[..., None]) -> None:
        def answer(message: Any) -> None:
            self._connection.send(new_method_return(message))
            called(*message.body)

        self._listeners.append((MatchRule(type="method_call", interface=interface, member=method), answer))

    def is_running(self, name: str) -> bool:
        return self.call(_DAEMON, "NameHasOwner", "s", name) == (True,)

    def can_start(self, name: str) -> bool:
        return self.is_running(name) or name in (self.call(_DAEMON, "ListActivatableNames") or [[]])[0]

    def follow(self, name: str, changed: Callable[[bool], None]) -> None:
        """Says whether it is running, each time that it starts or stops."""
        rule = MatchRule(type="signal", interface=_DAEMON.name, member="NameOwnerChanged")
        rule.add_arg_condition(0, name)
        self._add_match(rule, lambda _name, _old, owner: changed(bool(owner)))

    def close(self) -> None:
        if self._connection:
            self._notifier.setEnabled(False)
            self._connection.close()
            self._connection = None

    def _add_match(self, rule: Any, heard: Callable[..., None]) -> None:
        self._listeners.append((rule, lambda message: heard(*message.body)))
        self.ask(_DAEMON, "AddMatch", "s", rule.serialise())

    def _send(self, target: Interface, method: str, signature: str, arguments: Body) -> int | None:
        with suppress(OSError):
            if self._connection:
                address = DBusAddress(target.path, target.owner, target.name)
                serial: int = next(self._connection.outgoing_serial)
                self._connection.send(new_method_call(address, method, signature or None, arguments), serial)
                return serial
        return None

    def _drain(self) -> None:
        while message := self._next():
            if then := self._awaited.pop(_replies_to(message), None):
                then(_body_of(message))
            for rule, listener in tuple(self._listeners):
                if rule.matches(message):
                    listener(message)

    def _next(self) -> Any:
        if self._unhandled:
            return self._unhandled.popleft()
        try:
            return self._connection and self._connection.receive(timeout=0)
        except TimeoutError:
            return None
        except OSError:
            return self.close()


def _replies_to(message: Any) -> int:
    return int(message.header.fields.get(HeaderFields.reply_serial, 0))


def _body_of(reply: Any) -> Body | None:
    return tuple(reply.body) if reply.header.message_type == MessageType.method_return else None
