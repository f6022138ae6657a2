"""Ways in which a lockfile names a direct dependency without seeming to."""

import pytest

from wherewasi.lockfiles.compare import compare, read


def direct(path, text, **beside):
    files = {name: each.encode() for name, each in {path: text, **beside}.items()}
    return {(it.name, it.version) for same in read(path, files.get).values() for it in same if it.direct}


@pytest.mark.parametrize(
    ("via", "is_direct"),
    [
        ("\n    # via ledger", True),
        ("\n    # via\n    #   ledger\n    #   App_Core", True),
        ("  # via app-core, ledger (pyproject.toml:dev)", True),
        ("\n    # via linked-project", True),
        ("\n    # via -c constraints.txt", True),
        ("\n    # via -r compiled.txt", True),
        ("\n    # via\n    #   -r deps/typed.txt\n    #   app-core", True),
        ("\n    # via\n    #   -r base.in\n    #   app-core", True),
        ("\n    # via App_Core[fast]", False),
        ("\n    # via\n    #   -c constraints.txt\n    #   -r compiled.txt\n    #   app-core", False),
        ("\n    # via app-core\n\n# The following packages are considered to be unsafe:\n#  pip", False),
    ],
)
def test_a_requirement_is_indirect_only_if_other_packages_alone_ask_for_it(via, is_direct):
    text = f"-e .\napp-core==1\nlinked-project @ file:///src\nutil==2{via}\n"
    beside = {"typed.txt": "util\n", "compiled.txt": "util==2\n    # via app-core\n"}
    assert (("util", "2") in direct("requirements.txt", text, **beside)) == is_direct


@pytest.mark.parametrize(
    ("format_version", "key"),
    [("9.0", "{}@1.0.0"), ("6.0", "/{}@1.0.0"), ("5.4", "/{}/1.0.0")],
)
@pytest.mark.parametrize("name", ["app", "@acme/app", "app_core"])
def test_a_pnpm_alias_makes_the_real_package_direct(format_version, key, name):
    real = f"'{key.format(name)}'"
    wanted = real if format_version == "5.4" else f"{{version: {real}}}"
    text = (
        f"lockfileVersion: '{format_version}'\nimporters:\n  .:\n    dependencies:\n      short: {wanted}\n"
        f"packages:\n  {real}: {{}}\n  '{key.format('util')}': {{}}\n"
    )
    assert direct("pnpm-lock.yaml", text) == {(name, "1.0.0")}


@pytest.mark.parametrize(
    "wanted",
    ["catalog:", "catalog:old", "npm:^0.9.0", "patch:app@npm%3A1.0.0#~/.yarn/patches/app.patch"],
    ids=["catalog", "named catalog", "resolution", "patch"],
)
def test_a_yarn_range_that_stands_for_another_is_direct(wanted):
    text = f"""__metadata:
  version: 8
"app@npm:^1.0.0":
  version: 1.0.0
  resolution: "app@npm:1.0.0"
"me@workspace:.":
  version: 0.0.0-use.local
  resolution: "me@workspace:."
  dependencies:
    app: "{wanted}"
"util@npm:^2":
  version: 2.0.0
  resolution: "util@npm:2.0.0"
"""
    assert direct("yarn.lock", text) == {("app", "1.0.0")}


def test_a_yarn_alias_goes_by_the_real_name():
    assert direct("yarn.lock", '"short@npm:@acme/app@^1":\n  version "1.0.0"\n') == {("@acme/app", "1.0.0")}


def test_moving_between_two_copies_that_both_stay_is_a_direct_change():
    def lock(version):
        text = f"lockfileVersion: '9.0'\ndependencies:\n  app: {version}\n"
        text += "packages:\n  app@1: {}\n  app@2: {}\n"
        return {"pnpm-lock.yaml": text.encode()}.get

    assert [(it.text, it.direct) for it in compare("pnpm-lock.yaml", lock(1), lock(2))] == [
        ("app 1 → 2", True)
    ]
