"""Reading and steering a real Neovim and a real Emacs."""

import os
import subprocess
from contextlib import closing

import pytest

from tests.support.desktop import eventually, require
from tests.support.editors import AWKWARD, SOURCE, Emacs, Neovim
from wherewasi.editors.open_files import Opened, open_files
from wherewasi.editors.read_state import read_editor_state
from wherewasi.editors.servers import neovim as rpc
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.errors import UnavailableError

WANTED = (Cursor(AWKWARD, 23, 10), Cursor("tax.py", 7, 5))


@pytest.fixture(autouse=True)
def _files(repo):
    repo.write({AWKWARD: SOURCE, "tax.py": SOURCE})


@pytest.fixture(params=["system", "current"])
def neovim(request, screen, repo):
    return Neovim(screen, repo.path, "README.md", build=request.param)


def type_until_waiting(neovim, keys):
    with closing(rpc.Neovim(str(neovim.socket))) as editor:
        editor.call("nvim_input", keys)
        eventually(editor.waiting_in, "Neovim waits for another key")


def test_neovim_keeps_unsaved_text_and_drops_a_half_typed_command(home, repo, neovim):
    neovim.send(":set nohidden<CR>Iunsaved <Esc>")
    type_until_waiting(neovim, "df")
    assert read_editor_state(home, repo.path, None) == EditorState()
    assert open_files(home, repo.path, "neovim", WANTED, "", False) == Opened("Neovim")
    assert neovim.cursor == (AWKWARD, 23, 10)
    assert neovim.ask("getbufline('README.md', 1)") == ["unsaved # Shop"]
    state = read_editor_state(home, repo.path, None)
    assert (state.editor, state.files[0]) == ("neovim", WANTED[0])
    assert WANTED[1] in state.files
    type_until_waiting(neovim, "g")
    assert read_editor_state(home, repo.path, None) == state


def test_neovim_is_not_sent_a_key_that_would_land_in_the_text(home, repo, neovim):
    type_until_waiting(neovim, "i<C-V>")
    with pytest.raises(UnavailableError, match="waiting for a key"):
        open_files(home, repo.path, "neovim", WANTED, "", False)


@pytest.mark.parametrize(("keys", "mode"), [("Vj", "V"), (":abc", "c")])
def test_neovim_drops_a_selection_or_a_command_line(home, repo, neovim, keys, mode):
    neovim.send(f":edit tax.py<CR>{keys}")
    eventually(lambda: neovim.ask("mode()") == mode, "it is in that mode")
    open_files(home, repo.path, "neovim", [Cursor("tax.py", 2, 1)], "", False)
    eventually(lambda: (neovim.ask("mode()"), neovim.cursor) == ("n", ("tax.py", 2, 1)), "it is there")


def test_neovim_says_which_buffers_are_unsaved(home, repo, neovim):
    neovim.send(":edit tax.py<CR>Onew<Esc>")
    eventually(lambda: any(it.unsaved for it in read_editor_state(home, repo.path, None).files), "it says so")


def test_neovim_leaves_its_terminal_alone_and_rereads_a_changed_file(home, repo, neovim):
    neovim.send(":edit tax.py | terminal cat<CR>i")
    eventually(lambda: neovim.ask("mode()") == "t", "it is in its terminal")
    repo.write({"tax.py": "only\ntwo lines\n"})
    os.utime(repo.path / "tax.py", (2e9, 2e9))
    open_files(home, repo.path, "neovim", [Cursor("tax.py", 30, 99)], "", False)
    eventually(lambda: neovim.ask("mode()") == "n", "it has left the terminal")
    assert neovim.cursor == ("tax.py", 2, 9)
    assert neovim.ask("tabpagenr('$')") == 2


def test_a_neovim_in_another_project_is_left_to_it(home, repo, screen):
    neovim = Neovim(screen, screen.folder)
    assert open_files(home, repo.path, "neovim", WANTED, "", True).run_here
    assert neovim.cursor == ("", 1, 1)


@pytest.mark.parametrize(("editor", "program"), [("vim", "vim"), ("neovim", "nvim")])
def test_a_new_vim_starts_at_every_cursor(home, repo, user, editor, program):
    require(program)
    first, *rest = open_files(home, repo.path, editor, WANTED, "", True).run_here
    tell = f"call writefile([expand('%:t') .. ' ' .. line('.') .. ' ' .. charcol('.')], '{user}/told', 'a')"
    split = rest.index("--")
    command = [
        first,
        "--clean",
        "-n",
        "-es",
        *rest[:split],
        "-c",
        f"{tell} | buffer 2 | {tell} | qa",
        *rest[split:],
    ]
    subprocess.run(command, stdin=subprocess.DEVNULL, timeout=60, env=os.environ | {"LC_ALL": "C.UTF-8"})
    front, other = (user / "told").read_text().splitlines()
    assert front == f"{AWKWARD} 23 10"
    assert other.startswith("tax.py 7 ")


def test_emacs_keeps_unsaved_text_and_rereads_a_changed_file(home, repo, screen):
    emacs = Emacs(screen, repo.path / "tax.py", repo.path / "README.md")
    eventually(lambda: emacs.cursor[0] == "README.md", "the files are open")
    emacs.ask('(insert "unsaved ")')
    repo.write({"tax.py": SOURCE.upper(), "README.md": "changed on disk too\n"})
    os.utime(repo.path / "tax.py", (2e9, 2e9))
    wanted = (*WANTED, Cursor("README.md", 1, 2))
    assert open_files(home, repo.path, "emacs", wanted, "", False) == Opened("Emacs")
    eventually(
        lambda: read_editor_state(home, repo.path, None) == EditorState("emacs", wanted), "it is there"
    )
    assert "unsaved # Shop" in emacs.ask('(with-current-buffer "README.md" (buffer-string))')
    assert "TOTAL" in emacs.ask('(with-current-buffer "tax.py" (buffer-substring-no-properties 1 30))')


def test_emacs_is_reached_on_a_port_as_on_windows(home, repo, screen):
    require("emacs")
    screen.start("emacs", "--quick", "--eval", "(progn (setq server-use-tcp t) (server-start))")
    key_file = screen.folder / ".emacs.d/server/server"
    eventually(lambda: key_file.exists() and key_file.stat().st_size, "it listens")
    assert open_files(home, repo.path, "emacs", WANTED, "", False) == Opened("Emacs")
    eventually(lambda: read_editor_state(home, repo.path, None).files[:2] == WANTED, "it is there")


def test_an_emacs_daemon_with_no_frame_is_given_one(home, repo, screen, monkeypatch):
    require("emacs", "emacsclient")
    screen.start("emacs", "--quick", "--fg-daemon")
    eventually(lambda: screen.run("emacsclient", "--eval", "t"), "the daemon listens")
    assert "--tty" in open_files(home, repo.path, "emacs", WANTED, "", True).run_here
    monkeypatch.setenv("DISPLAY", screen.environment["DISPLAY"])
    open_files(home, repo.path, "emacs", WANTED, "", False)
    eventually(lambda: read_editor_state(home, repo.path, None).files[:1] == WANTED[:1], "it is there")
    assert screen.await_window("pwned")
