"""The command line with Windows Python, on a disk that ignores case."""

import json

from tests.support.repos import Repo
from tests.support.wine import windows_path

NAME = "src/café 中.py"


def wherewasi(wine, folder, *arguments):
    done = wine.run("-m", "wherewasi", "-C", folder, *arguments, "--json")
    assert done.returncode == 0, done
    return json.loads(done.stdout)


def test_a_checkout_is_one_however_its_folder_is_spelled(wine, tmp_path):
    repo = Repo.new(tmp_path / "Code/Shop")
    repo.write({NAME: "one\r\ntwo\x1a\r\nthree\r\n"})
    wherewasi(wine, windows_path(repo.path).lower(), "capture", "stale café 中 -> log it")
    repo.path.rename(tmp_path / "Code/SHOP")

    card = wherewasi(wine, windows_path(repo.path), "resume")
    assert (card["hypothesis"], card["next"]) == ("stale café 中", "log it")
    assert [(each["path"], each["added"]) for each in card["files"]] == [(NAME, 3)]


def test_what_a_pipes_code_page_lacks_gets_a_stand_in(wine):
    done = wine.run("-m", "wherewasi", "café → 中")
    assert done.returncode == 2
    assert "café > ?" in done.stderr.decode("cp1252")


def test_the_hook_joins_one_that_has_no_executable_bit(wine, repo):
    hook = repo.path / ".git/hooks/post-commit"
    hook.write_bytes(own := b"#!/bin/sh\necho mine\n")
    blocks = wine.json(
        """
        import json, sys
        from pathlib import Path
        from wherewasi.setup import commit_hook_file as hooks
        from wherewasi.git.repository import Repository

        hook = hooks.hook_file(Repository.at(Path(sys.argv[1])))
        hooks.add_block(hook)
        added = hook.read_bytes().decode()
        hooks.remove_block(hook)
        print(json.dumps(added))
        """,
        windows_path(repo.path),
    )
    assert blocks.startswith("#!/bin/sh\n# >>> wherewasi")
    assert blocks.endswith("# <<< wherewasi\necho mine\n")
    assert "\r" not in blocks
    assert hook.read_bytes() == own
