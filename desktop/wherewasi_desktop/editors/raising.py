"""Bringing an editor's window to the front on X11, which one inside a terminal or a browser cannot do."""

from contextlib import closing, suppress

from Xlib import X, error
from Xlib.protocol.event import ClientMessage

from wherewasi.errors import UnavailableError
from wherewasi_desktop.platforms.x11_display import open_display

# Window managers take this source for the user's own choice, and do not hold it back as stealing the focus.
_FROM_A_PAGER = 2


def raise_window(window_id: int) -> None:
    with suppress(UnavailableError, error.ConnectionClosedError), closing(open_display()) as display:
        message = ClientMessage(
            window=window_id,
            client_type=display.get_atom("_NET_ACTIVE_WINDOW"),
            data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
        )
        display.screen().root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        display.sync()
