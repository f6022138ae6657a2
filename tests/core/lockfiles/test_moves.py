"""Dependencies that move to another file are one change, beside those whose versions really changed."""

import json

import pytest

from wherewasi.lockfiles.changes import compare_files
from wherewasi.lockfiles.compare import without_repeats
from wherewasi.lockfiles.formats import dependency_files


def uv(direct, *indirect):
    names = ", ".join(f'{{ name = "{each.split()[0]}" }}' for each in direct)
    text = f'version = 1\n[[package]]\nname = "me"\nsource = {{ editable = "." }}\ndependencies = [{names}]\n'
    return text + packages(*direct, *indirect).replace("version", 'source.registry = "x"\nversion')


def packages(*pins):
    return "".join('[[package]]\nname = "{}"\nversion = "{}"\n'.format(*each.split()) for each in pins)


def pyproject(*requirements):
    return f"[project]\ndependencies = {json.dumps(requirements)}\n"


def compared(before, after, renames=()):
    touched = [(path, None) for path in before | after if before.get(path) != after.get(path)]
    old, new = ({path: text.encode() for path, text in side.items()}.get for side in (before, after))

    def listing(folder):
        return [path for path in after if path[: path.rfind("/") + 1] == folder]

    found = compare_files(dependency_files([*touched, *renames]), old, new, listing)
    assert not found.unreadable
    return without_repeats(found.changes)


def lines(before, after, renames=()):
    return [each.text for each in compared(before, after, renames)]


def test_compiled_requirements_that_move_to_uv():
    before = {
        "pyproject.toml": pyproject("app>=1", "lib>=2", "backport; python_version < '3'"),
        "requirements/base.txt": "app==1.5\nlib==2.0\nutil==1.0  # via app\ndropped==3\n",
        "requirements/lowest.txt": "app==1.0\n",
        "requirements/dev.txt": "linter==4\n",
        "requirements/dev.in": "linter\n",
    }
    after = {
        "pyproject.toml": before["pyproject.toml"] + '[dependency-groups]\ndev = ["linter"]\n',
        "uv.lock": uv(
            ["app 1.4", "app 1.5", "lib 2.10", "backport 1", "linter 4", "fresh 1"], "util 1.1", "windows 1"
        ),
    }
    assert [(each.text, each.direct) for each in compared(before, after)] == [
        ("Dependencies moved from requirements/*.txt to uv.lock", True),
        ("dropped 3 was removed", True),
        ("fresh 1 was added", True),
        ("lib 2.0 → 2.10", True),
        ("util 1.0 → 1.1", False),
    ]


def test_ranges_that_another_tool_spells_anew_are_no_news():
    before = {"poetry.lock": packages("app 1.5"), "pyproject.toml": '[tool.poetry.dependencies]\napp = "^1"'}
    after = {"uv.lock": uv(["app 1.5"]), "pyproject.toml": pyproject("app>=1,<2")}
    [move] = compared(before, after)
    assert move.text == "Dependencies moved from poetry.lock to uv.lock"
    assert (move.old, move.new, move.path, move.tooling) == (None, None, "uv.lock", False)


@pytest.mark.parametrize("folder", ["", "web/"])
def test_yarn_that_moves_to_pnpm(folder):
    manifest = json.dumps({"dependencies": {"app": "^1", "lib": "^2"}})
    yarn = 'app@^1:\n  version "1.0.0"\n\nlib@^2:\n  version "2.0.0"\n\n"own@link:own":\n  version "0.0.0"\n'
    pnpm = "lockfileVersion: '9.0'\ndependencies: {app: 1.0.0, lib: 2.1.0}\n"
    pnpm += "packages: {app@1.0.0: {}, app@3.0.0: {}, lib@2.1.0: {}}\n"
    before = {"package.json": manifest, "yarn.lock": yarn}
    after = {f"{folder}package.json": manifest, f"{folder}pnpm-lock.yaml": pnpm}
    assert lines(before, after, [("web/package.json", "package.json")] if folder else []) == [
        f"Dependencies moved from yarn.lock to {folder}pnpm-lock.yaml",
        "lib 2.0.0 → 2.1.0",
    ]


def test_a_file_that_was_renamed_twice():
    renames = [("a/requirements.txt", "requirements.txt"), ("b/requirements.txt", "a/requirements.txt")]
    before, after = {"requirements.txt": "app==1\nlib==2\n"}, {"b/requirements.txt": "app==1\nlib==3\n"}
    assert lines(before, after, renames) == [
        "Dependencies moved from requirements.txt to b/requirements.txt",
        "lib 2 → 3",
    ]


def test_a_move_in_two_steps_adds_and_removes_nothing():
    first = {"requirements.txt": "app==1\n"}
    last = {"uv.lock": uv(["app 1"], "util 2")}
    assert lines(first, first | last) == ["Dependencies are now also listed in uv.lock"]
    assert lines(first | last, last) == ["Dependencies are no longer listed in requirements.txt"]


def test_a_first_lockfile_for_a_build_script_adds_no_packages():
    before = {"build.gradle": "api 'g:app:1.+'"}
    after = before | {"gradle.lockfile": "g:app:1.2=runtimeClasspath\n"}
    assert lines(before, after) == ["Dependencies are now also listed in gradle.lockfile"]


def test_ranges_that_move_to_a_manifest():
    before = {"requirements.txt": "app>=1\n", "pyproject.toml": pyproject()}
    assert lines(before, {"pyproject.toml": pyproject("app>=1")}) == [
        "Dependencies moved from requirements.txt to pyproject.toml"
    ]


def test_a_package_that_moves_between_two_files_that_stay():
    before = {"requirements.txt": "app==1\nlinter==2\n", "requirements-dev.txt": "runner==1\n"}
    after = {"requirements.txt": "app==1\n", "requirements-dev.txt": "linter==2\nrunner==1\n"}
    assert lines(before, after) == ["Dependencies moved from requirements.txt to requirements-dev.txt"]


def test_an_update_beside_a_new_file_is_told_once():
    after = {"requirements.txt": "app==2\n", "requirements-dev.txt": "app==2\nlinter==1\n"}
    assert lines({"requirements.txt": "app==1\n"}, after) == [
        "Dependencies are now also listed in requirements-dev.txt",
        "app 1 → 2",
        "linter 1 was added",
    ]


def test_two_projects_that_share_nothing_are_no_move():
    assert lines({"a/requirements.txt": "app==1\n"}, {"b/requirements.txt": "lib==1\n"}) == [
        "app 1 was removed",
        "lib 1 was added",
    ]


def test_a_package_that_one_file_needs_is_tooling_in_none():
    def files(version):
        return {
            "requirements.txt": f"app=={version}",
            "requirements-dev.txt": f"app=={version}\nx=={version}",
        }

    assert {(it.name, it.tooling) for it in compared(files(1), files(2))} == {("app", False), ("x", True)}
