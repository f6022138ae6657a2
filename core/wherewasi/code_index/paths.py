"""What a file's path says about it."""

import re

SOURCE = "source"
TEST = "test"
OTHER = "other"
ROLES = (SOURCE, TEST, OTHER)

GRAMMARS = {
    **dict.fromkeys(("py", "pyi", "pyw"), "python"),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    "tsx": "tsx",
    "go": "go",
    "rs": "rust",
    "java": "java",
}
_SOURCE_ENDINGS = frozenset(GRAMMARS) | frozenset(
    "c h cc cpp cxx hh hpp cs m mm swift kt kts scala groovy clj rb php pl pm lua r jl dart ex exs erl "
    "hs ml fs zig nim sh bash zsh fish ps1 sql vue svelte astro css scss el vim pyx proto tf".split()
)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|testing|testdata|__tests__|specs?|e2e)/"
    r"|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](?:test|spec)\.\w+$|[a-z]Tests?\.\w+$"
)
_ASIDE = re.compile(r"(?:docs?|examples?|samples?|bench(?:es|marks?)?|\.[^/]+)/")
_GENERATED = re.compile(
    r"(?:^|/)(?:node_modules|vendor|\.yarn|__pycache__|site-packages)/"
    r"|(?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$"
    r"|(?:\.(?:lock|map|svg|snap|min\.js|min\.css|pb\.go)|_pb2(?:_grpc)?\.pyi?)$"
)


def ending(path: str) -> str:
    _, dot, last = path.rpartition("/")[2].rpartition(".")
    return last.lower() if dot else ""


def role(path: str) -> str:
    if _TEST.search(path):
        return TEST
    return SOURCE if ending(path) in _SOURCE_ENDINGS and not _ASIDE.match(path) else OTHER


def is_generated(path: str) -> bool:
    return bool(_GENERATED.search(path))
