"""The app icon as PNG, .ico and .icns, drawn from its SVG. Qt's own writers keep only one size in a file."""

import struct

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from wherewasi_resources import icon_file

_ICO_SIDES = (16, 20, 24, 32, 40, 48, 64, 256)
_ICO_HEADER, _ICO_ENTRY = struct.Struct("<3H"), struct.Struct("<4B2H2I")
_ICNS_SIDES = {
    b"ic11": 32,
    b"ic12": 64,
    b"ic07": 128,
    b"ic13": 256,
    b"ic08": 256,
    b"ic09": 512,
    b"ic10": 1024,
}
# Apple's icons leave more room around them.
_ICNS_MARGIN = 0.04


def png(side: int, margin: float = 0) -> bytes:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    edge, inner = side * margin, side * (1 - 2 * margin)
    with QPainter(image) as painter:
        QSvgRenderer(str(icon_file("wherewasi"))).render(painter, QRectF(edge, edge, inner, inner))
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def ico() -> bytes:
    images = [png(side) for side in _ICO_SIDES]
    listing = _ICO_HEADER.pack(0, 1, len(images))
    offset = _ICO_HEADER.size + _ICO_ENTRY.size * len(images)
    for side, image in zip(_ICO_SIDES, images, strict=True):
        listing += _ICO_ENTRY.pack(side % 256, side % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return listing + b"".join(images)


def icns() -> bytes:
    images = (_chunk(kind, png(side, _ICNS_MARGIN)) for kind, side in _ICNS_SIDES.items())
    return _chunk(b"icns", b"".join(images))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">4sI", kind, len(content) + 8) + content
