"""The phone page's own files. They hold nothing of the user's, and so need no token."""

import hashlib
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from wherewasi_resources import web_folder

# Not the system's table: Windows' registry may call a script plain text, which a browser will not run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def page_routes() -> list[Route]:
    files = [each for each in sorted(web_folder().glob("*")) if each.suffix in _TYPES]
    return [
        _route(path, file)
        for file in files
        for path in (f"/{file.name}", *["/"] * (file.name == "index.html"))
    ]


def _route(path: str, file: Path) -> Route:
    content = file.read_bytes()
    headers = {"Cache-Control": "no-cache", "ETag": f'"{hashlib.sha256(content).hexdigest()[:32]}"'}

    async def send(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=_TYPES[file.suffix])

    return Route(path, send, include_in_schema=False)
