"""In each project, `app` is needed to run, and `tool` and `extra` are not."""

import json

import pytest

from wherewasi.lockfiles.compare import compare
from wherewasi.lockfiles.tooling import is_tooling_file

NAMES = ("app", "tool", "extra")
PYPROJECT = """[project]
dependencies = ["app>=VERSION"]
optional-dependencies.fast = ["extra>=VERSION"]
[dependency-groups]
lint = ["tool>=VERSION", "app"]
"""
POETRY = """[tool.poetry.dependencies]
app = "VERSION"
extra = { version = "VERSION", optional = true }
[tool.poetry.group.docs.dependencies]
tool = "VERSION"
"""
NPM = {
    "dependencies": {"app": "VERSION"},
    "devDependencies": {"tool": "VERSION"},
    "optionalDependencies": {"extra": "VERSION"},
}
CARGO = """package.name = "me"
dependencies = { app = "VERSION", extra = { version = "VERSION", optional = true } }
dev-dependencies = { tool = "VERSION", app = "VERSION" }
"""


def each(template):
    return "".join(template.replace("NAME", name) for name in NAMES)


LOCKED = each('[[package]]\nname = "NAME"\nversion = "VERSION"\n')
PROJECTS = {
    "pyproject.toml": {"pyproject.toml": PYPROJECT},
    "Poetry's manifest": {"pyproject.toml": POETRY},
    "poetry.lock": {"poetry.lock": LOCKED, "pyproject.toml": POETRY},
    "uv.lock": {
        "uv.lock": f"""version = 1
{LOCKED}[[package]]
name = "me"
source = {{ editable = "." }}
dependencies = [{{ name = "app" }}]
optional-dependencies.fast = [{{ name = "extra" }}]
dev-dependencies.dev = [{{ name = "tool" }}, {{ name = "app" }}]
"""
    },
    "an export": {"requirements.txt": each("NAME==VERSION  # via me\n"), "pyproject.toml": PYPROJECT},
    "tools beside the project": {
        "requirements.txt": "-e .[fast]\n" + each("NAME==VERSION\n"),
        "pyproject.toml": '[project]\ndependencies = ["app"]',
    },
    "package.json": {"package.json": json.dumps(NPM)},
    "package-lock.json": {
        "package-lock.json": json.dumps(
            {"packages": {"": NPM} | {f"node_modules/{name}": {"version": "VERSION"} for name in NAMES}}
        )
    },
    "pnpm-lock.yaml": {
        "pnpm-lock.yaml": json.dumps(
            {
                "lockfileVersion": "9.0",
                "importers": {".": NPM, "examples/one": {"dependencies": {"tool": "VERSION"}}},
                "packages": {f"{name}@VERSION": {} for name in NAMES},
            }
        )
    },
    "yarn.lock": {"yarn.lock": each('NAME@VERSION:\n  version "VERSION"\n'), "package.json": json.dumps(NPM)},
    "Cargo.toml": {"Cargo.toml": CARGO},
    "Cargo.lock": {
        "Cargo.lock": each('[[package]]\nname = "NAME"\nversion = "VERSION"\nsource = "registry+x"\n')
        + f'[[package]]\nname = "me"\ndependencies = {json.dumps(NAMES)}\n',
        "Cargo.toml": CARGO,
    },
    "bun.lock": {
        "bun.lock": json.dumps(
            {
                "lockfileVersion": 1,
                "workspaces": {"": NPM},
                "packages": {it: [f"{it}@VERSION", ""] for it in NAMES},
            }
        )
    },
    "Pipfile.lock": {
        "Pipfile.lock": json.dumps(
            {"_meta": {"pipfile-spec": 6}}
            | {
                group: {name: {"version": "==VERSION"}}
                for group, name in zip(("default", "develop", "docs"), NAMES, strict=True)
            }
        )
    },
    "Gemfile.lock": {
        "Gemfile.lock": "GEM\n  specs:\n"
        + each("    NAME (VERSION)\n")
        + "DEPENDENCIES\n"
        + each("  NAME\n"),
        "Gemfile": 'group :test do\n  gem "tool"\nend\ngem "app"\ngem "extra", group: :development\n',
    },
    "gradle.lockfile": {
        "gradle.lockfile": "g:app:VERSION=releaseRuntimeClasspath,testRuntimeClasspath\n"
        "g:tool:VERSION=testRuntimeClasspath\ng:extra:VERSION=checkstyle\n"
    },
    "pom.xml": {
        "pom.xml": "<project>"
        + "".join(
            f"<dependency><groupId>g</groupId><artifactId>{name}</artifactId><version>VERSION</version>"
            f"{more}</dependency>"
            for name, more in zip(
                NAMES, ("", "<scope>test</scope>", "<optional>true</optional>"), strict=True
            )
        )
        + "</project>"
    },
    "a .NET project": {
        "Shop.csproj": '<Project><PackageReference Include="app" Version="VERSION" />'
        '<PackageReference Include="tool" Version="VERSION" PrivateAssets="All" />'
        '<GlobalPackageReference Include="extra" Version="VERSION" /></Project>'
    },
    "composer.json": {
        "composer.json": json.dumps(
            {"require": {"app": "VERSION"}, "require-dev": {"tool": "VERSION", "extra": "VERSION"}}
        )
    },
}


@pytest.mark.parametrize("project", PROJECTS.values(), ids=PROJECTS)
def test_development_and_optional_dependencies_are_tooling(project):
    before, after = (
        {path: text.replace("VERSION", version).encode() for path, text in project.items()}.get
        for version in ("1.0", "2.0")
    )
    changes = compare(next(iter(project)), before, after)
    found = {it.name.removeprefix("g:"): it.tooling for it in changes if it.direct}
    assert found == {"app": False, "tool": True, "extra": True}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("requirements-dev.txt", True),
        ("requirements/tests.in", True),
        ("docs/requirements.txt", True),
        ("examples/chat/package.json", True),
        ("requirements.txt", False),
        ("requirements/devices.txt", False),
        ("latest/package.json", False),
    ],
)
def test_a_files_name_or_folder_may_say_so(path, expected):
    assert is_tooling_file(path) == expected
