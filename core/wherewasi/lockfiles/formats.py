"""Which files are lockfiles or manifests, and what reads each."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from wherewasi.lockfiles import cargo_and_go, dotnet, java, javascript, manifests, python, ruby_and_php
from wherewasi.lockfiles.packages import Package, Sibling

Reader = Callable[[str, Sibling], Iterable[Package]]


class Format(Struct, frozen=True):
    names: str
    """A pattern for the end of a path."""
    is_lockfile: bool
    ecosystem: str = ""
    read: Reader | None = None


def _requirements(ending: str) -> str:
    return rf"(?:[^/]*[-_.])?requirements(?:[-_.][^/]*)?\.{ending}|requirements/[^/]+\.{ending}"


def _any_of(*groups: str) -> str:
    """Make a pattern of names with spaces between, in which `*` stands for any part of a name."""
    return "|".join(re.escape(name).replace(r"\*", "[^/]*") for group in groups for name in group.split())


_UNREAD_LOCKFILES = _any_of(
    "pixi.lock requirements*.lock *.py.lock *conda-lock.yml conda-*.lock",
    "bun.lockb deno.lock shrinkwrap.yaml",
    "go.sum go.work.sum Gopkg.lock glide.lock *.lockfile versions.lock maven_install.json",
    "paket.lock packages-lock.json",
    "Podfile.lock Package.resolved Cartfile.resolved pubspec.lock mix.lock rebar.lock manifest.toml",
    "cabal.project.freeze stack.yaml.lock *.opam.locked conan.lock MODULE.bazel.lock",
    "flake.lock devenv.lock devbox.lock shard.lock nimble.lock dub.selections.json cpanfile.snapshot",
    "renv.lock Manifest.toml Manifest-v*.toml JuliaManifest.toml Chart.lock .terraform.lock.hcl",
)
_UNREAD_MANIFESTS = _any_of(
    "setup.py setup.cfg pixi.toml environment.yml environment.yaml environment-*.yml",
    "environment-*.yaml conda.yml conda.yaml requirements.yml requirements.yaml",
    "deno.json deno.jsonc jsr.json bower.json package.json5 package.yaml pnpm-workspace.yaml elm.json",
    "Gemfile gems.rb *.gemfile *.gemspec go.work Gopkg.toml glide.yaml",
    "ivy.xml *.gradle *.gradle.kts *.sbt project/Dependencies.scala build.mill",
    "deps.edn project.clj",
    "*.nuspec Directory.Build.props Packages.props",
    "packages.config paket.dependencies paket.references",
    "Podfile *.podspec Cartfile Package.swift Package@swift-*.swift pubspec.yaml",
    "mix.exs rebar.config gleam.toml *.cabal cabal.project stack.yaml *.opam dune-project",
    "conanfile.txt conanfile.py vcpkg.json vcpkg-configuration.json MODULE.bazel WORKSPACE WORKSPACE.bazel",
    "flake.nix build.zig.zon shard.yml *.nimble *.rockspec dub.json dub.sdl cpanfile DESCRIPTION",
    "Project.toml JuliaProject.toml Chart.yaml",
)
_FORMATS = (
    Format(r"uv\.lock", True, "PyPI", python.read_uv),
    Format(r"poetry\.lock", True, "PyPI", python.read_poetry),
    Format(r"pylock(?:\.[^./]+)?\.toml", True, "PyPI", python.read_pylock),
    Format(_any_of("pdm.lock pdm.*.lock"), True, "PyPI", python.read_pdm),
    Format(r"Pipfile\.lock", True, "PyPI", python.read_pipenv),
    Format(_requirements("txt"), True, "PyPI", python.read_requirements),
    Format(r"package-lock\.json|npm-shrinkwrap\.json", True, "npm", javascript.read_npm),
    Format(r"pnpm-lock\.yaml", True, "npm", javascript.read_pnpm),
    Format(r"yarn\.lock", True, "npm", javascript.read_yarn),
    Format(r"bun\.lock", True, "npm", javascript.read_bun),
    Format(r"Cargo\.lock", True, "crates.io", cargo_and_go.read_cargo),
    Format(r"go\.mod", True, "Go", cargo_and_go.read_go),
    Format(_any_of("Gemfile*.lock *.gemfile.lock gems.locked"), True, "RubyGems", ruby_and_php.read_gems),
    Format(r"composer\.lock", True, "Packagist", ruby_and_php.read_composer),
    Format(_any_of("packages.lock.json packages.*.lock.json"), True, "NuGet", dotnet.read_lock),
    Format(_any_of("gradle.lockfile *-gradle.lockfile"), True, "Maven", java.read_gradle_lock),
    Format(r"Pipfile", False, "PyPI", manifests.read_pipfile),
    Format(r"pyproject\.toml", False, "PyPI", manifests.read_pyproject),
    Format(_requirements("in"), False, "PyPI", python.read_requirements),
    Format(r"constraints(?:[-_.][^/]*)?\.txt", False, "PyPI", python.read_requirements),
    Format(r"package\.json", False, "npm", manifests.read_package_json),
    Format(r"Cargo\.toml", False, "crates.io", manifests.read_cargo_toml),
    Format(r"composer\.json", False, "Packagist", manifests.read_composer_json),
    Format(
        _any_of("*.csproj *.fsproj *.vbproj Directory.Packages.props"), False, "NuGet", dotnet.read_project
    ),
    Format(r"pom\.xml", False, "Maven", java.read_pom),
    Format(_any_of("*.versions.toml"), False, "Maven", java.read_catalog),
    Format(_UNREAD_LOCKFILES, True),
    Format(_UNREAD_MANIFESTS, False),
)
_PATTERN = re.compile("|".join(f"({each.names})" for each in _FORMATS))


def format_of(path: str) -> Format | None:
    *folders, name = path.rsplit("/", 2)
    # Only the last folder can be part of a name, as in `requirements/dev.txt`.
    found = _PATTERN.fullmatch(name) or _PATTERN.fullmatch("/".join([*folders[-1:], name]))
    return _FORMATS[found.lastindex - 1] if found and found.lastindex else None


def is_dependency_file(path: str) -> bool:
    """Say whether it is a lockfile or a manifest, be its format read or not."""
    return format_of(path) is not None


def is_lockfile(path: str) -> bool:
    """Say whether it is a file in which a tool pins versions, unlike a manifest, which people edit."""
    found = format_of(path)
    return found is not None and found.is_lockfile


def dependency_files(touched: Iterable[tuple[str, str | None]]) -> list[tuple[str, str | None]]:
    """Pick the lockfiles and then the manifests from paths, each with its old path if it was renamed."""
    found: dict[str, str | None] = {}
    for path, old_path in dict.fromkeys(touched):
        was = old_path if old_path and is_dependency_file(old_path) else None
        if is_dependency_file(path):
            found[path] = was or found.get(path)
        elif was:  # to a package manager, it was deleted
            found.setdefault(was, None)
    paths = sorted(found.keys() - found.values(), key=lambda path: (not is_lockfile(path), path))
    return [(path, _first_path(path, found)) for path in paths]


def _first_path(path: str, old_paths: dict[str, str | None]) -> str | None:
    """Return where a file was before one rename or several."""
    trail = [path]
    while (earlier := old_paths.get(trail[-1])) and earlier not in trail:
        trail.append(earlier)
    return trail[-1] if len(trail) > 1 else None


def project_folder(path: str) -> str:
    """Return the folder of the project that a file describes. It is empty, or ends in a slash."""
    folder = path[: path.rfind("/") + 1]
    return re.sub(r"(?<![^/])(?:requirements|gradle)/$", "", folder)


def locked_ecosystem(path: str) -> str | None:
    """Return the ecosystem of a lockfile whose format is read. Only those say where a package is from."""
    found = format_of(path)
    return found.ecosystem if found and found.is_lockfile and found.read else None
