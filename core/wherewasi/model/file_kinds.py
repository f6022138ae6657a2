"""What a file's name tells of it: whether a tool wrote it, and whether it is a test or a changelog."""

import re

_TOOL_OUTPUT_ENDINGS = (
    *(".lock", "-lock.json", "-lock.yaml", "go.sum", "npm-shrinkwrap.json", ".lockfile", ".lock.json"),
    *(".min.js", ".min.css", ".map", ".log", ".pyc"),
)
_GENERATED_ENDINGS = (
    *(".pb.go", ".pb.h", ".pb.cc", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py", ".g.dart", ".freezed.dart"),
    *(".Designer.cs", ".gen.go", ".gen.ts", ".tsbuildinfo", ".sublime-workspace"),
    *(".snap", ".snap.new", ".ambr", ".golden", ".approved.txt", ".verified.txt"),
)
_GENERATED_FOLDERS = frozenset(
    {"dist", ".next", ".nuxt", "generated", "__generated__", "__snapshots__", ".idea", ".vs"}
)
# People keep scripts in folders of these names too, but those are tracked.
_BUILD_FOLDERS = frozenset({"build", "out", "target", "coverage", "htmlcov", "_build"})
_CHANGELOG = re.compile(
    r"(?:^|/)(?:(?:change_?log|changes|history|news|release[-_]?notes)(?:[-_][\w.]+)?\.(?:md|rst|txt|adoc)"
    r"|(?-i:CHANGELOG|ChangeLog|CHANGES|NEWS)|(?:\.changeset|changelog\.d|newsfragments)/[^/]+)$",
    re.I,
)
_TEST = re.compile(r"(?:^|[/._-])(?:tests?|specs?|__tests__)(?:[/._-])|(?:Tests?|Spec|IT)\.\w+$")


def is_tool_output(path: str) -> bool:
    """Say whether this is a lockfile, a log or the like, which nobody edits by hand."""
    return path.endswith(_TOOL_OUTPUT_ENDINGS)


def has_generated_name(path: str) -> bool:
    """Say whether this is named like a generator's file or a test's snapshot."""
    return path.endswith(_GENERATED_ENDINGS) or not _GENERATED_FOLDERS.isdisjoint(path.split("/")[:-1])


def build_folder_of(path: str) -> str | None:
    """Return the outermost folder above a file that is named like one for build output."""
    folders = path.split("/")[:-1]
    return next(("/".join(folders[:n]) for n, name in enumerate(folders, 1) if name in _BUILD_FOLDERS), None)


def is_changelog(path: str) -> bool:
    return _CHANGELOG.search(path) is not None


def is_test_file(path: str) -> bool:
    return _TEST.search(path) is not None


def is_notebook(path: str) -> bool:
    return path.endswith(".ipynb")
