"""The two parts of search that an engine keeps in memory between one search and the next."""

from typing import TYPE_CHECKING

from wherewasi.engine import Engine

# Both load numpy, so they are imported on first use.
if TYPE_CHECKING:
    from wherewasi.search.catalog import Catalog
    from wherewasi.search.semantic import SemanticIndex


def catalog_of(engine: Engine) -> "Catalog":
    return engine.shared(_new_catalog)


def semantic_index_of(engine: Engine) -> "SemanticIndex":
    return engine.shared(_new_semantic_index)


def _new_catalog(_engine: Engine) -> "Catalog":
    from wherewasi.search.catalog import Catalog

    return Catalog()


def _new_semantic_index(engine: Engine) -> "SemanticIndex":
    from wherewasi.search.semantic import SemanticIndex

    return SemanticIndex(engine.store, engine.reload_settings, lambda: engine.credentials)
