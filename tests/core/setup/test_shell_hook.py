import pytest

from tests.support.user_folders import move_home
from wherewasi.setup import shell_hook


@pytest.mark.parametrize(
    ("profiles", "expected"),
    [
        ({}, ".bash_profile"),
        ({".profile": "umask 22\n"}, ".profile"),
        ({".bash_profile": "test -f ~/.bashrc && . ~/.bashrc\n"}, ".bashrc"),
    ],
)
def test_on_macos_the_line_goes_where_a_login_bash_reads_it(home, tmp_path, monkeypatch, profiles, expected):
    user = move_home(monkeypatch, tmp_path / "user")
    for name, text in profiles.items():
        (user / name).write_text(text)
    monkeypatch.setattr("sys.platform", "darwin")
    assert shell_hook.set_up(home, "bash", remove=False).file == user / expected
    assert shell_hook.file_with_line("bash") == user / expected
    (user / ".bash_profile").touch()
    assert shell_hook.set_up(home, "bash", remove=True).changed
    assert shell_hook.file_with_line("bash") is None
