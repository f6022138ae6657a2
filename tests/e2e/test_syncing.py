"""The real tray and a real hub."""

import sys
from pathlib import Path

from tests.support.colleagues import Laptop
from tests.support.desktop import eventually
from tests.support.desktop_desk import CARD, FILE, NOTICE
from tests.support.journals import NO_MODEL
from tests.support.users import User
from wherewasi.sync import all_hubs

WRAPPER = Path(__file__).with_name("painting_tray.py")


def test_a_note_from_another_machine_arrives_and_the_card_names_it(desk, screen, sqlite_hub, engine, repo):
    def has_heard_of_the_snapshot():
        all_hubs.sync(laptop.engine)
        return User(laptop.engine).card(laptop.clone).snapshot_count

    settings = f'credentials = "file"\n{NO_MODEL}[attention]\naway_after = 2\nmin_work = 600\n'
    desk.home.config_file.write_text(settings)
    laptop = Laptop(sqlite_hub, sqlite_hub.person("ana", engine), repo)
    desk.command("watch")
    (painted := screen.folder / "painted").touch()
    desk.start_tray(sys.executable, "-P", WRAPPER, painted)
    desk.editor = screen.open_geany(repo.path / FILE)
    desk.return_to_editor()
    screen.focus(screen.open_app("firefox", "News", "cat"))
    eventually(has_heard_of_the_snapshot, "the tray has sent the snapshot of leaving")

    laptop.note("Rounding happens twice -> log the totals")
    desk.linger(2)  # the sync may have come sooner than `away_after`
    screen.focus(desk.editor)
    screen.await_window(CARD)
    wanted = {"Rounding happens twice", "log the totals", "Written on laptop"}
    eventually(lambda: wanted <= {*painted.read_text().splitlines()}, "the card has the laptop's note")
    assert (screen.active, screen.window(NOTICE)) == (desk.editor, "")
    assert "_sodium" not in Path(f"/proc/{desk.tray.pid}/maps").read_text()
