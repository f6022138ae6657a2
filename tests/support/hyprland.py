"""Hyprland's two sockets, as its wiki describes them. The compositor itself needs a graphics card."""

import json
import socket
import threading
from contextlib import suppress


class FakeHyprland:
    def __init__(self, folder, version="0.53.1", speaks_lua=False):
        self.folder, self.speaks_lua, self.changes, self._listeners = folder, speaks_lua, [], []
        self.refuses = "nothing"
        self.state = {"version": {"version": version}, "activewindow": {}, "binds": [], "clients": []}
        self.state["getoption cursor:no_warps"] = {"option": "cursor:no_warps", "int": 1, "set": True}
        self.state["monitors"] = [
            monitor(0, 1920, 1080, focused=False),
            monitor(1920, 2160, 3840, focused=True, scale=1.5, transform=1, reserved=[0, 30, 0, 0]),
        ]
        folder.mkdir(parents=True)
        self._requests, self._events = self._listen(".socket.sock"), self._listen(".socket2.sock")
        self._events.setblocking(False)
        threading.Thread(target=self._serve, daemon=True).start()

    def send(self, *events):
        self._accept_listeners()
        for listener in self._listeners:
            with suppress(OSError):
                listener.sendall("".join(f"{each}\n" for each in events).encode())

    def close(self):
        self._accept_listeners()
        for each in (self._requests, self._events, *self._listeners):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _listen(self, name):
        server = socket.socket(socket.AF_UNIX)
        server.bind(str(self.folder / name))
        server.listen()
        return server

    def _accept_listeners(self):
        """Here and not on a thread, so that whoever has connected is sure to hear the next event."""
        with suppress(OSError):
            while True:
                self._listeners.append(self._events.accept()[0])

    def _serve(self):
        with suppress(OSError):
            while True:
                connection = self._requests.accept()[0]
                with suppress(OSError):
                    self._answer(connection)

    def _answer(self, connection):
        with connection:
            request = connection.recv(8192).decode()
            if request.startswith("j/"):
                reply = json.dumps(self.state[request[2:]])
            elif request.startswith(("keyword" if self.speaks_lua else "eval", self.refuses)):
                reply = "unknown request"
            else:
                self.changes.append(request)
                reply = "ok"
            connection.sendall(reply.encode())


def monitor(x, width, height, **more):
    usual = {"y": 0, "scale": 1.0, "transform": 0, "reserved": [0, 0, 0, 0]}
    return usual | {"x": x, "width": width, "height": height} | more


def client(address, window_class, title, pid, fullscreen=0):
    return {"address": address, "class": window_class, "title": title, "pid": pid, "fullscreen": fullscreen}
