"""In each format, `app` is a direct dependency and `util` is one of app's."""

import json

import pytest

from wherewasi.lockfiles.compare import UnreadableError, compare, read
from wherewasi.lockfiles.formats import is_lockfile

MANIFEST = json.dumps({"devDependencies": {"app": "^1.0.0"}})
PYPROJECT = "[project]\ndependencies = [\"App[fast]>=1; python_version > '3'\"]\n"
SAMPLES = {
    "uv.lock": """version = 1
[[package]]
name = "app"
version = "APP"
source = { registry = "https://index.example/simple" }
[[package]]
name = "me"
source = { editable = "." }
[package.dev-dependencies]
dev = [{ name = "app" }]
[[package]]
name = "util"
version = "UTIL"
source = { registry = "https://index.example/simple" }
""",
    "poetry.lock": """[[package]]
name = "App"
version = "APP"
[package.dependencies]
util = ">=1"
[[package]]
name = "util"
version = "UTIL"
[metadata]
lock-version = "2.1"
""",
    "pylock.dev.toml": """lock-version = "1.0"
[[packages]]
name = "app"
version = "APP"
[[packages]]
name = "util"
version = "UTIL"
""",
    "requirements/dev.txt": """--no-binary x
-e ./me
App[fast]==APP ; python_version > "3" \\
    --hash=sha256:00
    # via me (pyproject.toml)
util==UTIL  # via app
""",
    "package-lock.json": json.dumps(
        {
            "lockfileVersion": 3,
            "packages": {
                "": {"workspaces": ["web"]},
                "web": {"version": "0.0.1", "dependencies": {"app": "^1"}},
                "node_modules/web": {"link": True},
                "node_modules/app": {"version": "APP"},
                "node_modules/app/node_modules/util": {"version": "UTIL"},
            },
        },
        indent=2,
    ),
    "old/package-lock.json": json.dumps(
        {
            "lockfileVersion": 1,
            "dependencies": {"app": {"version": "APP", "dependencies": {"util": {"version": "UTIL"}}}},
        }
    ),
    "pnpm-lock.yaml": """---
lockfileVersion: '9.0'
packages:
  pnpm@11.0.0: {}
---
lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      app:
        specifier: ^1.0.0
        version: APP(util@UTIL)
packages:
  app@APP:
    resolution: {integrity: x}
  util@UTIL:
    resolution: {integrity: x}
""",
    "six/pnpm-lock.yaml": """lockfileVersion: '6.0'
dependencies:
  app:
    version: APP
packages:
  /app@APP(util@UTIL):
    dev: false
  /util@UTIL:
    dev: false
""",
    "yarn.lock": """# yarn lockfile v1

"app@^1.0.0", app@^1.1.0:
  version "APP"
  dependencies:
    util "^2"

util@^2:
  version "UTIL"
""",
    "berry/yarn.lock": """__metadata:
  version: 8
"app@npm:^1.0.0":
  version: APP
  resolution: "app@npm:APP"
"me@workspace:.":
  version: 0.0.0-use.local
  resolution: "me@workspace:."
  dependencies:
    app: "npm:^1.0.0"
"util@npm:^2":
  version: UTIL
  resolution: "util@npm:UTIL"
""",
    "Cargo.lock": """version = 4
[[package]]
name = "app"
version = "APP"
source = "registry+https://index.example"
[[package]]
name = "me"
version = "0.1.0"
dependencies = ["app"]
[[package]]
name = "util"
version = "UTIL"
source = "registry+https://index.example"
""",
    "bun.lock": """{
  "lockfileVersion": 1,
  "workspaces": {
    "": { "name": "me", "description": "a,]", },
    "web": { "name": "web", "dependencies": { "short": "npm:app@^1", }, },
  },
  "packages": {
    "web": ["web@workspace:web"],
    "web/short": ["app@APP", "", { "dependencies": { "util": "^2" } }, "sha512-x"],

    "util": ["util@UTIL", "", {}, "sha512-x"],
  }
}
""",
    "pdm.lock": """metadata.lock_version = "4.5.0"
[[package]]
name = "app"
version = "APP"
dependencies = ["util>=2"]
[[package]]
name = "util"
version = "UTIL"
""",
    "Pipfile.lock": json.dumps(
        {
            "_meta": {"pipfile-spec": 6},
            "default": {"App": {"version": "==APP"}, "util": {"version": "==UTIL"}},
        }
    ),
    "Gemfile.lock": """PATH
  remote: .
  specs:
    me (APP)

GEM
  remote: https://gems.example.org/
  specs:
    app (APP)
      util (~> 2)
    app (APP-arm64-darwin)
    util (UTIL)

DEPENDENCIES
  app (>= 1)
  me!
""",
    "composer.lock": json.dumps(
        {
            "packages": [
                {"name": "app", "version": "APP", "require": {"util": "^2"}},
                {"name": "util", "version": "UTIL"},
            ]
        }
    ),
    "packages.lock.json": json.dumps(
        {
            "version": 2,
            "dependencies": {
                "net8.0": {
                    "app": {"type": "Direct", "resolved": "APP"},
                    "util": {"type": "CentralTransitive", "resolved": "UTIL"},
                    "me": {"type": "Project"},
                }
            },
        }
    ),
    "gradle.lockfile": "# Generated\ng:app:APP=runtimeClasspath\ng:util:UTIL=runtimeClasspath\nempty=kapt\n",
    "go.mod": "module me\n\nrequire app APP\n\nrequire (\n\tutil UTIL // indirect\n)\n",
}
SAVED_AS = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
}


def files(path, text, encode=str.encode):
    folder = path[: path.rfind("/") + 1]
    beside = {f"{folder}package.json": MANIFEST, f"{folder}pyproject.toml": PYPROJECT}
    beside |= {f"{folder}Pipfile": '[packages]\napp = "*"\n', f"{folder}build.gradle": "api 'g:app:1.+'\n"}
    return {name: encode(each) for name, each in (beside | {path: text}).items()}.get


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_bump_is_read_with_the_direct_one_first(name, way):
    path, text = f"sub folder/{name}", SAMPLES[name]
    before = files(path, text.replace("APP", "1.9.0").replace("UTIL", "2.0.0"))
    after = files(path, text.replace("APP", "1.10.0").replace("UTIL", "2.1.0"), SAVED_AS[way])
    assert is_lockfile(path)
    assert [(each.text.removeprefix("g:"), each.direct) for each in compare(path, before, after)] == [
        ("app 1.9.0 → 1.10.0", True),
        ("util 2.0.0 → 2.1.0", False),
    ]


def test_additions_removals_ranges_and_links():
    old = files("requirements.txt", "gone==1.0\nloose>=1\nsame==1\n")
    new = files(
        "requirements.txt", "loose >= 2, < 3\nsame==1\nown @ https://me:secret@host.example/own.zip\n"
    )
    assert [each.text for each in compare("requirements.txt", old, new)] == [
        "gone 1.0 was removed",
        "loose >=1 → >=2,<3",
        "own (from a link) was added",
    ]


def test_a_deeper_copy_that_moves_is_not_a_direct_change():
    def lock(deeper):
        packages = {"": {"dependencies": {"@a/b": "1"}}, "node_modules/@a/b": {"version": "1.0.0"}}
        packages["node_modules/c/node_modules/@a/b"] = {"version": deeper}
        return files("package-lock.json", json.dumps({"lockfileVersion": 2, "packages": packages}))

    [change] = compare("package-lock.json", lock("2.0.0"), lock("2.1.0"))
    assert (change.text, change.direct) == ("@a/b 2.0.0 → 2.1.0", False)


def test_a_go_replacement_is_the_version_in_use():
    text = "require a.example/x v1.0.0\nreplace a.example/x => a.example/x v1.2.0\n"
    assert read("go.mod", files("go.mod", text))["a.example/x"][0].version == "v1.2.0"


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("go.mod", "<<<<<<< HEAD\nrequire a v1\n=======\n>>>>>>> b\n", "conflict markers"),
        ("uv.lock", "version = 2\n", "version 2, is not known"),
        ("Cargo.lock", "version = 9\n", "version 9"),
        ("package-lock.json", '{"lockfileVersion": 4}', "version 4"),
        ("pnpm-lock.yaml", "lockfileVersion: '12.0'\n", "version 12.0"),
        ("yarn.lock", "__metadata:\n  version: 99\n", "version 99"),
        ("bun.lock", '{"lockfileVersion": 9}', "version 9"),
        ("Gemfile.lock", "<html>", "none of Bundler's sections"),
        ("gradle.lockfile", "g:app", "a line is not"),
        ("pom.xml", "<project>", "damaged"),
        ("poetry.lock", "[[package]\n", "damaged"),
        ("package-lock.json", "[]", "not laid out"),
        ("package-lock.json", "[" * 100_000, "not laid out"),
        ("pnpm-lock.yaml", "a: [", "not valid YAML"),
        ("pnpm-lock.yaml", "- " * 100_000 + "a", "nests too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_has_a_named_cause(path, text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(path, files(path, text))


@pytest.mark.parametrize("path", ["notes.txt", "myuv.lock", "docs/requirements.md", "go.mod/x"])
def test_other_files_are_no_lockfiles(path):
    assert not is_lockfile(path)
