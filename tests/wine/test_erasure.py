"""Zeroing a journal's gaps while another process has it open, under Windows' rules for sharing and locks."""

from tests.core.store.test_wipe_gaps import TRACE, churned, on_disk
from tests.support.disk import sql
from tests.support.wine import windows_path


def test_the_gaps_are_zeroed_beside_an_open_connection(wine, tmp_path):
    churned(file := tmp_path / "a.db").close()
    assert TRACE in on_disk(file)
    counts = wine.json(
        """
        import json, sqlite3, subprocess, sys

        connection, count = sqlite3.connect(sys.argv[1]), "SELECT count(*) FROM notes"
        before = connection.execute(count).fetchall()
        command = [sys.executable, "-m", "wherewasi.store.wipe_gaps", sys.argv[1], "20"]
        subprocess.run(command, input=b"", capture_output=True, check=True)
        print(json.dumps(before + connection.execute(count).fetchall()))
        connection.close()
        """,
        windows_path(file),
    )
    assert counts == [[2000], [2000]]
    assert TRACE not in on_disk(file)
    assert sql(file, "PRAGMA integrity_check") == [("ok",)]
