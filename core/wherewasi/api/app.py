"""The routes, put together behind the guard."""

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp
from typing_extensions import TypedDict

from wherewasi import __version__
from wherewasi.api import access_routes, br8n_routes, journal_routes
from wherewasi.api.background_explores import Explores
from wherewasi.api.guard import Guard, Rules
from wherewasi.api.phone_page import page_routes
from wherewasi.engine import Engine
from wherewasi.net.server.json_replies import Failure, explain_failures

_HEALTH = "/health"


class Health(TypedDict):
    status: str
    service: str


def build_app(engine: Engine, explores: Explores, rules: Rules) -> ASGIApp:
    app = build_routes()
    app.state.engine, app.state.explores = engine, explores
    app.router.routes.extend(files := page_routes())
    return Guard(app, engine, rules, {_HEALTH, *(each.path for each in files)})


def build_routes() -> FastAPI:
    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="wherewasi",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Failure, "description": "The cause, and a remedy."}},
    )
    explain_failures(app)

    @app.head(_HEALTH, include_in_schema=False)  # as uptime monitors ask
    @app.get(_HEALTH, tags=br8n_routes.router.tags)
    async def health() -> Health:
        """Say that the server is up."""
        return {"status": "ok", "service": "wherewasi"}

    # The guard checks the token, before a body is read. This puts it in the OpenAPI document.
    documented = [Depends(HTTPBearer(auto_error=False))]
    for module in (br8n_routes, journal_routes, access_routes):
        app.include_router(module.router, dependencies=documented)
    return app
