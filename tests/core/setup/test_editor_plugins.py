import json
import zipfile

import pytest

from tests.support.wine import windows_path
from wherewasi.cli.main import run
from wherewasi.editors import launch


@pytest.fixture
def setup(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("NVIM_APPNAME", raising=False)

    def setup(*arguments):
        run(["setup", *arguments, "--json"])
        return json.loads(capsys.readouterr().out)

    return setup


def test_the_neovim_plugin_is_installed_twice_and_removed_without_a_trace(setup, tmp_path, home):
    folder = tmp_path / "data/nvim/site/plugin"
    installed = [{"editor": "Neovim", "where": str(folder / "wherewasi.lua")}]
    assert setup("neovim") == setup("neovim") == {"installed": installed}
    assert (folder / "wherewasi.socket").read_text() == str(home.socket_file())
    assert setup("neovim", "--remove") == {"removed": installed}
    assert list(folder.iterdir()) == []
    assert setup("neovim", "--remove") == {"removed": []}


def test_a_folder_that_cannot_be_made_is_explained(setup, tmp_path):
    (tmp_path / "data").touch()
    assert "writable" in setup("neovim")["error"]["hint"]


def test_the_extension_goes_to_the_named_program_with_the_trays_address(setup, tmp_path, home):
    (program := tmp_path / "fork").write_text('#!/bin/sh\ncp "$2" "$0.vsix"')
    program.chmod(0o700)
    assert setup("vscode", "--program", str(program)) == {
        "installed": [{"editor": "fork", "where": str(program)}]
    }
    with zipfile.ZipFile(tmp_path / "fork.vsix") as package:
        assert package.read("extension/wherewasi.socket") == bytes(home.socket_file())
    program.write_text("#!/bin/sh\necho 'Not compatible' >&2; exit 1")
    assert setup("vscode", "--program", str(program))["error"]["message"] == "fork refused: Not compatible"


def test_without_vs_code_it_says_how_to_name_one(setup, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(launch, "_OTHER_FOLDERS", ())
    assert "--program" in setup("vscode")["error"]["hint"]


def test_on_windows_the_extension_goes_through_a_cmd_file_whatever_its_path(wine, tmp_path):
    (user := tmp_path / "R&D").mkdir()
    (user / "code.cmd").write_bytes(b'@copy %2 "%~dp0taken.vsix" >nul\r\n')
    script = """
        import os, sys
        os.environ["USERPROFILE"] = os.environ["LOCALAPPDATA"] = os.environ["PATH"] = sys.argv[1]
        from wherewasi.cli.main import run
        sys.exit(run(["setup", *sys.argv[2:], "--json"]))
    """
    (installed,) = wine.json(script, windows_path(user), "vscode")["installed"]
    assert installed["where"].lower().endswith("code.cmd")
    with zipfile.ZipFile(user / "taken.vsix") as package:
        assert package.read("extension/wherewasi.socket").endswith(b"\\tray.sock")
    wine.json(script, windows_path(user), "neovim")
    assert (user / "nvim-data/site/plugin/wherewasi.lua").exists()
