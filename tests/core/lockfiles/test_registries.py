import json

import pytest

from wherewasi.lockfiles.public_names import public_names

PUBLIC, OWN = "https://index.example.org/simple", "https://packages.acme.example/simple"


@pytest.fixture(autouse=True)
def _no_settings_of_the_developers(no_registry_settings):
    pass


def uv(**sources):
    entries = (
        f'[[package]]\nname = "{name}"\nversion = "1"\nsource = {{ {it} }}\n' for name, it in sources.items()
    )
    return "version = 1\n" + "".join(entries)


def pylock(**addresses):
    entries = (
        f'[[packages]]\nname = "{name}"\nversion = "1"\nwheels = [{{ url = "{it}/packages/x.whl" }}]\n'
        for name, it in addresses.items()
    )
    return 'lock-version = "1.0"\n' + "".join(entries)


def npm(*names, at="https://registry.example.org"):
    packages = {
        f"node_modules/{name}": {"version": "1", "resolved": f"{at}/{name}/-/x.tgz"} for name in names
    }
    return json.dumps({"lockfileVersion": 3, "packages": packages})


def public(ecosystem, texts, trusted=(), own=()):
    return public_names(
        ecosystem,
        next(iter(texts)),
        {it: text.encode() for it, text in texts.items()}.get,
        trusted,
        own,
        texts,
    )


@pytest.mark.parametrize(
    ("ecosystem", "texts", "expected"),
    [
        (
            "PyPI",
            {"uv.lock": uv(a=f'registry = "{PUBLIC}"', b='git = "https://git.example/b"', c='path = "c"')},
            "a",
        ),
        (
            "PyPI",
            {
                "app/uv.lock": uv(
                    a=f'registry = "{PUBLIC}"', b=f'registry = "{OWN}"', c=f'registry = "{OWN}"'
                ),
                "pyproject.toml": f'[[tool.uv.index]]\nurl = "{OWN}"\n',
            },
            "a",
        ),
        (
            "PyPI",
            {"uv.lock": uv(a=f'registry = "{PUBLIC}"', b=f'registry = "{OWN}"', c=f'registry = "{PUBLIC}"')},
            "ac",
        ),
        (
            "PyPI",
            {"uv.lock": uv(a=f'registry = "{PUBLIC}"', b=f'registry = "{OWN}"', c=f'registry = "{OWN}"')},
            "a",
        ),
        ("PyPI", {"uv.lock": uv(a=f'registry = "{OWN}"')}, ""),
        (
            "PyPI",
            {"uv.lock": uv(a=f'registry = "{PUBLIC}"', b='registry = "https://b.example.org/simple"')},
            "",
        ),
        ("PyPI", {"pylock.toml": pylock(a="https://files.example.org", b="https://acme.internal")}, "a"),
        ("PyPI", {"requirements/base.txt": "a==1\n", "requirements.txt": f"--extra-index-url {OWN}\n"}, ""),
        ("npm", {"package-lock.json": npm("a", "@acme/b", at="https://acme.example")}, ""),
        ("npm", {"package-lock.json": npm("a", at="https://acme.example.org/api/npm")}, ""),
        ("PyPI", {"uv.lock": uv(a='registry = "https://pypi.corp/simple"')}, ""),
        ("PyPI", {"requirements.txt": "a==1\nb @ git+ssh://git.example/b\n"}, "a"),
        ("PyPI", {"requirements.txt": f"--extra-index-url {OWN}\na==1\n"}, ""),
        ("PyPI", {"requirements.txt": "-r base.txt\na==1\n", "base.txt": f"-i {OWN}\n"}, ""),
        (
            "PyPI",
            {
                "poetry.lock": '[[package]]\nname = "a"\nversion = "1"\n'
                f'[[package]]\nname = "b"\nversion = "1"\n[package.source]\nurl = "{OWN}"\n',
                "pyproject.toml": f'[[tool.poetry.source]]\nurl = "{OWN}"\n',
            },
            "a",
        ),
        ("npm", {"package-lock.json": npm("a", "@acme/b"), ".npmrc": f"@acme:registry={OWN}\n"}, "a"),
        ("npm", {"web/package-lock.json": npm("a"), ".npmrc": f"; ours\nregistry = {OWN}\n"}, ""),
        (
            "npm",
            {
                "package-lock.json": npm("a", "@acme/b"),
                ".yarnrc.yml": f"npmScopes:\n  acme:\n    npmRegistryServer: {OWN}\n",
            },
            "a",
        ),
        (
            "crates.io",
            {"Cargo.lock": f'[[package]]\nname = "a"\nversion = "1"\nsource = "sparse+{OWN}"\n'},
            "",
        ),
    ],
)
def test_only_names_from_the_public_registry_are_public(ecosystem, texts, expected):
    assert public(ecosystem, texts) == set(expected)


def test_the_users_own_settings_count_unless_the_index_is_said_to_be_public(monkeypatch, tmp_path):
    texts = {"requirements.txt": "a==1\n"}
    (tmp_path / ".config/pip").mkdir(parents=True)
    (tmp_path / ".config/pip/pip.conf").write_text(f"[global]\nindex-url =\n    {OWN}\n")
    assert (public("PyPI", texts), public("PyPI", texts, ["packages.acme.example"])) == (set(), {"a"})
    monkeypatch.setenv("UV_INDEX", f"other={PUBLIC}")
    assert public("PyPI", texts, ["packages.acme.example"]) == set()


@pytest.mark.parametrize(
    "setting",
    ["INDEX-URL = ", "--extra-index-url: ", "find-links = ", "find_links =\n  ./wheels\n  # ours\n  "],
)
def test_a_private_index_counts_in_each_spelling_that_pip_takes(setting):
    assert public("PyPI", {"requirements.txt": "a==1\n", "pip.conf": f"[global]\n{setting}{OWN}\n"}) == set()
    assert public("PyPI", {"requirements.txt": "a==1\n", "pip.conf": "[global]\ntimeout = 5\n"}) == {"a"}


def test_go_modules_are_private_by_goprivate_or_by_sharing_the_projects_owner(monkeypatch):
    monkeypatch.setenv("GOPRIVATE", "*.acme.example,git.example/secret")
    modules = (
        "git.example/open/a",
        "git.example/secret/b",
        "code.acme.example/c",
        "git.example/acme/d",
        "corp/e",
    )
    texts = {"go.mod": "".join(f"require {name} v1.0.0\n" for name in modules)}
    assert public("Go", texts, own=["git.example/acme/shop"]) == {"git.example/open/a"}


GEMS = "GEM\n  remote: https://gems.example.org/\n  specs:\n    a (1)\n\n"
GEMS += "GEM\n  remote: https://gems.acme.example/\n  specs:\n    b (1)\n"
GRADLE = {"api/gradle.lockfile": "g:a:1=runtimeClasspath\n"}
NUGET = {
    "src/packages.lock.json": '{"version": 1, "dependencies": {"": {"a": {"type": "", "resolved": "1"}}}}'
}
NUGET_CONFIG = '<configuration><packageSources><add key="k" value="%s" /></packageSources></configuration>'
BUN = {
    "bun.lock": '{"lockfileVersion": 1, "workspaces": {},'
    '"packages": {"a": ["a@1", ""], "b": ["@acme/b@1", ""]}}'
}
PDM = {"pdm.lock": 'metadata.lock_version = "4.5"\n[[package]]\nname = "a"\nversion = "1"\n'}
COMPOSER = [
    {"name": "a", "version": "1", "notification-url": "https://php.example.org/downloads/"},
    {"name": "b", "version": "1", "notification-url": "https://php.example.com/acme/downloads/"},
    {"name": "c", "version": "1"},
]
PIPENV = {
    "_meta": {"pipfile-spec": 6, "sources": [{"name": "usual", "url": PUBLIC}, {"name": "own", "url": OWN}]},
    "default": {
        "a": {"version": "1", "index": "usual"},
        "b": {"version": "1", "index": "own"},
        "c": {"version": "1"},
    },
}


@pytest.mark.parametrize(
    ("ecosystem", "texts", "expected"),
    [
        ("RubyGems", {"Gemfile.lock": GEMS}, "a"),
        ("RubyGems", {"Gemfile.lock": GEMS, ".bundle/config": f'BUNDLE_MIRROR__ALL: "{OWN}"'}, ""),
        ("Packagist", {"composer.lock": json.dumps({"packages": COMPOSER})}, "a"),
        ("PyPI", {"Pipfile.lock": json.dumps(PIPENV)}, "a"),
        ("PyPI", PDM, "a"),
        ("PyPI", PDM | {"pdm.toml": f'[pypi]\nurl = "{OWN}"'}, ""),
        ("npm", BUN | {"bunfig.toml": f'[install.scopes]\nacme = {{ url = "{OWN}" }}'}, "a"),
        ("npm", BUN | {"bunfig.toml": f'[install]\nregistry = "{OWN}"'}, ""),
        ("Maven", GRADLE | {"settings.gradle": "repositories { mavenCentral() }"}, "g:a"),
        ("Maven", GRADLE | {"build.gradle.kts": "mavenCentral()\nmaven { url = uri(ours) }"}, ""),
        ("Maven", GRADLE | {"build.gradle": "plugins { id 'acme.repositories' }"}, ""),
        ("Maven", {"pom.xml": "<project><properties><version>1</version></properties></project>"}, ""),
        ("NuGet", NUGET, "a"),
        ("NuGet", NUGET | {"nuget.config": NUGET_CONFIG % "https://api.example.org/v3/index.json"}, "a"),
        ("NuGet", NUGET | {"NuGet.Config": NUGET_CONFIG % OWN}, ""),
        ("NuGet", NUGET | {"src/Shop.csproj": f"<RestoreSources>{OWN}</RestoreSources>"}, ""),
    ],
)
def test_the_same_holds_for_each_other_package_manager(ecosystem, texts, expected):
    assert public(ecosystem, texts) == set(expected.split())
