"""Reading in a real editor, with no edit, is work."""

from tests.support.desktop import eventually
from tests.support.desktop_desk import FILE, PROMPT
from tests.support.editors import SOURCE, neovim_program


def test_reading_another_file_brings_a_nudge_which_takes_an_aside(desk, screen, repo):
    repo.commit("Add the tax", {"tax.txt": SOURCE})
    desk.sit_down()
    desk.command("capture", "rounds twice -> log the total")
    screen.focus(screen.open_geany(repo.path / "tax.txt"))
    desk.linger(7)
    desk.join_call()
    screen.await_window(PROMPT)
    screen.xdotool("key", "ctrl+alt+w")
    desk.answer("+ email the bank")
    eventually(lambda: desk.command("resume")["asides"] == ["email the bank"], "the aside is saved")
    card = desk.command("resume")
    assert (card["hypothesis"], card["next"]) == ("rounds twice", "log the total")
    assert (card["files"][0]["path"], card["files"][0]["read_seconds"] >= 6) == ("tax.txt", True)


def test_a_file_that_was_opened_and_closed_in_neovim_leads_the_changed_ones(desk, screen, repo):
    repo.commit("Add the tax", {"tax.txt": SOURCE})
    repo.write({FILE: "changed\n", "a.txt": "new\n", "b.txt": "new\n"})
    desk.configure()
    desk.command("watch")
    desk.command("setup", "neovim")
    desk.start_tray()
    screen.focus(screen.open_app("XTerm", "a shell", "sh", cwd=repo.path))
    desk.linger(2)
    screen.xdotool("type", f"{neovim_program('system')} -n +23 tax.txt\n")
    eventually(lambda: "editor plugins" in desk.checks(), "the plugin reports")
    desk.linger(1.5)
    screen.xdotool("type", ":quit\n")
    desk.linger(4)
    desk.join_call()
    first = desk.await_snapshot("focus")["files"][0]
    assert (first["path"], first["line"]) == ("tax.txt", 23)
