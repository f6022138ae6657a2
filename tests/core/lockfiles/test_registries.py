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
