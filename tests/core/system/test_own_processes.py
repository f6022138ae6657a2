import sys

import pytest

from wherewasi.setup.install_method import how_to_remove
from wherewasi.system.own_processes import module_command

pytestmark = pytest.mark.portable


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(platform, running, *others, bundled=False):
        for name in (running, *others):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        monkeypatch.setattr(sys, "platform", platform)
        monkeypatch.setattr(sys, "prefix", str(tmp_path))
        monkeypatch.setattr(sys, "executable", str(tmp_path / running))
        monkeypatch.setattr(sys, "frozen", bundled, raising=False)

    return install


@pytest.mark.parametrize(
    ("platform", "programs", "bundled", "expected"),
    [
        ("linux", ["python", "pythonw"], False, "python"),
        ("win32", ["python.exe", "pythonw.exe"], False, "pythonw.exe"),
        ("win32", ["python.exe"], False, "python.exe"),
        ("win32", ["wherewasi.exe", "wherewasi-tray.exe"], True, "wherewasi-tray.exe"),
        ("darwin", ["wherewasi", "wherewasi-tray"], True, "wherewasi-tray"),
    ],
)
def test_a_desktop_starts_the_program_without_a_console(
    install, tmp_path, platform, programs, bundled, expected
):
    install(platform, *programs, bundled=bundled)
    assert module_command("wherewasi", windowless=True)[0] == str(tmp_path / expected)
    assert module_command("wherewasi")[0] == str(tmp_path / programs[0])


def test_a_bundle_is_the_command_itself_and_takes_none_of_pythons_options(install):
    install("linux", "wherewasi", bundled=True)
    assert module_command("wherewasi") == [sys.executable]
    assert module_command("wherewasi.calendars") == [sys.executable, "-m", "wherewasi.calendars"]


@pytest.mark.parametrize(
    ("mark", "advice"),
    [
        ("pipx_metadata.json", "pipx uninstall"),
        ("uv-receipt.toml", "uv tool"),
        ("pyvenv.cfg", "-m pip uninstall"),
    ],
)
def test_the_program_is_removed_by_what_installed_it(install, mark, advice):
    install("linux", "bin/python", mark)
    assert advice in how_to_remove()


def test_a_macos_bundle_is_removed_whole(install, tmp_path):
    install("darwin", "wherewasi.app/Contents/MacOS/wherewasi", bundled=True)
    assert how_to_remove() == f"delete {tmp_path / 'wherewasi.app'}"
