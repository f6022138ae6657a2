"""Manifests that are read, and the lockfiles and manifests that are known only by name."""

import json

import pytest

from wherewasi.lockfiles.compare import UnreadableError, compare, without_repeats
from wherewasi.lockfiles.formats import dependency_files, is_dependency_file, is_lockfile
from wherewasi.model.upstream_changes import DependencyChange

# APP is the version of the dependency `app`, and UTIL is in a setting that is no dependency.
MANIFESTS = {
    "package.json": json.dumps({"version": "UTIL", "scripts": {"a": "UTIL"}, "dependencies": {"app": "APP"}}),
    "alias/package.json": json.dumps({"devDependencies": {"short": "npm:app@APP"}}),
    "forced/package.json": json.dumps({"pnpm": {"overrides": {"app": "APP"}}}),
    "composer.json": json.dumps({"require": [], "require-dev": {"app": "APP"}, "extra": {"a": "UTIL"}}),
    "pyproject.toml": '[project]\nversion = "UTIL"\ndependencies = ["App[a] (==APP); os_name == \'nt\'"]',
    "groups/pyproject.toml": '[dependency-groups]\na = ["app==APP"]\nb = [{ include-group = "a" }]\n',
    "build/pyproject.toml": '[build-system]\nrequires = ["app==APP"]\n[tool.ruff]\ntarget = "UTIL"\n',
    "poetry/pyproject.toml": '[tool.poetry.group.dev.dependencies]\nApp = { version = "APP" }\n',
    "pixi/pyproject.toml": '[tool.pixi.feature.test.dependencies]\napp = "APP"\n',
    "Cargo.toml": '[package]\nversion = "UTIL"\n[dependencies]\napp = "APP"\nown = { workspace = true }\n',
    "all/Cargo.toml": '[workspace.dependencies]\nshort = { package = "app", version = "APP" }\n',
    "unix/Cargo.toml": "[target.'cfg(unix)'.dev-dependencies.app]\nversion = \"APP\"\n",
    "requirements/base.in": "# UTIL\napp==APP\n",
    "constraints.txt": "app==APP\n",
    "Pipfile": '[requires]\npython_version = "UTIL"\n[packages]\nApp = { version = "APP" }\n',
    "Shop.csproj": """<Project><PropertyGroup><Version>UTIL</Version><It>APP</It></PropertyGroup>
<ItemGroup><PackageReference Include="app"><Version>$(It)</Version></PackageReference>
</ItemGroup></Project>""",
    "Directory.Packages.props": '<Project><PackageVersion Include="app" Version="APP" /></Project>',
    "pom.xml": """<?xml version="1.0" encoding="UTF-8"?><project xmlns="urn:pom">
<parent><groupId>me</groupId><artifactId>all</artifactId><version>UTIL</version></parent>
<properties><app.version>APP</app.version></properties><dependencies><dependency>
<groupId>g</groupId><artifactId>app</artifactId><version>${app.version}</version>
</dependency></dependencies></project>""",
    "libs.versions.toml": 'versions.it = "APP"\nlibraries.a = { module = "g:app", version.ref = "it" }',
    "short/libs.versions.toml": 'libraries.a = "g:app:APP"',
    "rich/libs.versions.toml": 'libraries.a = { group = "g", name = "app", version.strictly = "APP" }',
}
UNREAD_LOCKFILES = """
    pixi.lock conda-lock.yml bun.lockb deno.lock pubspec.lock mix.lock Package.resolved Podfile.lock
    flake.lock go.sum .terraform.lock.hcl
""".split()
UNREAD_MANIFESTS = """
    setup.py setup.cfg environment.yml pixi.toml deno.json Gemfile shop.gemspec build.gradle
    build.gradle.kts build.sbt packages.config
    Podfile Package.swift pubspec.yaml mix.exs vcpkg.json conanfile.txt flake.nix
""".split()


def changed(path, old, new):
    return compare(path, {path: old.encode()}.get, {path: new.encode()}.get)


@pytest.mark.parametrize("path", MANIFESTS)
def test_a_manifests_dependencies_are_direct_and_the_rest_is_no_news(path):
    def text(app, util):
        return MANIFESTS[path].replace("APP", app).replace("UTIL", util)

    assert (is_dependency_file(path), is_lockfile(path)) == (True, False)
    assert changed(path, text("1.0", "1"), text("1.0", "2")) == []
    [change] = changed(path, text("1.0", "1"), text("2.0", "2"))
    assert (change.text.removeprefix("g:"), change.direct) == ("app 1.0 → 2.0", True)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"dependencies": {"app": "git+https://me:hush@git.example/app#REV"}}'),
        ("Cargo.toml", '[dependencies]\napp = { git = "https://me:hush@git.example/app", rev = "REV" }'),
        ("Cargo.toml", '[dependencies]\napp = { version = "1", features = ["REV"] }'),
        ("pyproject.toml", '[project]\ndependencies = ["app[REV]>=1"]'),
        (
            "pyproject.toml",
            'project.dependencies = ["app"]\ntool.uv.sources.app = { git = "x", tag = "REV" }',
        ),
        ("requirements.txt", "app @ git+https://me:hush@git.example/app@REV"),
        ("requirements.txt", "-e git+https://me:hush@git.example/app@REV#egg=app"),
        ("uv.lock", 'version = 1\n[[package]]\nname = "app"\nversion = "1"\nsource = { git = "x#REV" }'),
        ("Cargo.lock", '[[package]]\nname = "app"\nversion = "1"\nsource = "git+x#REV"'),
    ],
)
def test_another_commit_or_option_is_a_change_that_shows_no_address(path, text):
    [change] = changed(path, text.replace("REV", "a"), text.replace("REV", "b"))
    assert change.text == f"app {change.new} has another source or other options"
    assert "hush" not in repr(change)


@pytest.mark.parametrize("name", [*UNREAD_LOCKFILES, *UNREAD_MANIFESTS])
def test_a_change_to_a_file_that_is_not_read_is_never_passed_over(name):
    path = f"sub/folder/{name}"
    assert (is_dependency_file(path), is_lockfile(path)) == (True, name in UNREAD_LOCKFILES)
    assert changed(path, "same", "same") == []
    with pytest.raises(UnreadableError, match="cannot read that kind of file"):
        changed(path, "old", "new")


@pytest.mark.parametrize("path", ["lock.py", "my_setup.py", "tsconfig.json", "pom.xml/a", "src/Package.java"])
def test_look_alikes_are_neither(path):
    assert not is_dependency_file(path)


def test_go_sum_adds_nothing_to_a_changed_go_mod():
    def module(version):
        return {"go.mod": f"require a.example/x {version}".encode(), "go.sum": version.encode()}.get

    assert compare("go.sum", module("v1"), module("v2")) == []


def test_a_gemfile_adds_nothing_to_its_changed_lockfile():
    def project(version):
        return {
            "Gemfile.lock": f"GEM\n  specs:\n    app ({version})".encode(),
            "Gemfile": version.encode(),
        }.get

    assert compare("Gemfile", project("1"), project("2")) == []


def test_a_version_that_only_other_poms_use_is_a_change():
    text = "<project><properties><parser.version>%s</parser.version></properties></project>"
    assert [each.text for each in changed("pom.xml", text % 1, text % 2)] == ["parser.version 1 → 2"]


def test_a_catalogs_change_is_not_repeated_beside_a_modules_lockfile():
    locked = DependencyChange("Maven", "g:app", "1", "2", False, "api/gradle.lockfile")
    declared = DependencyChange("Maven", "g:app", "1", "2", True, "gradle/libs.versions.toml")
    assert [(each.path, each.direct) for each in without_repeats([locked, declared])] == [(locked.path, True)]


def test_lockfiles_come_first_and_a_rename_away_is_a_deletion():
    touched = [
        ("a/package.json", None),
        ("b/Gemfile.old", "b/Gemfile"),
        ("old/yarn.lock", None),
        ("new/yarn.lock", "old/yarn.lock"),
        ("new/yarn.lock", None),
        ("main.py", None),
    ]
    assert dependency_files(touched) == [
        ("new/yarn.lock", "old/yarn.lock"),
        ("a/package.json", None),
        ("b/Gemfile", None),
    ]


@pytest.mark.parametrize(
    ("lockfile", "is_repeat"),
    [("uv.lock", True), ("api/uv.lock", True), ("api/requirements/dev.txt", True), ("ap/uv.lock", False)],
)
def test_a_manifests_change_is_not_repeated_beside_its_own_lockfiles(lockfile, is_repeat):
    locked = DependencyChange("PyPI", "app", "1.0", "2.0", False, lockfile)
    declared = DependencyChange("PyPI", "app", ">=1", ">=2", True, "api/pyproject.toml")
    kept = [(each.path, each.direct) for each in without_repeats([locked, declared])]
    assert kept == ([(lockfile, True)] if is_repeat else [(lockfile, False), (declared.path, True)])
