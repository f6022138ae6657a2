import os
import stat

import pytest

from wherewasi.system.atomic_write import replace_file, write_atomically


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError("No space left")

    (folder := tmp_path / "folder").mkdir()
    (file := folder / "notes").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(file, b"new")
    assert (file.read_bytes(), list(folder.iterdir())) == (b"old", [file])


def test_a_new_file_is_private_even_with_the_longest_name(tmp_path):
    write_atomically(file := tmp_path / ("n" * 255), b"new")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)


def test_a_link_is_replaced_and_not_written_through(tmp_path):
    (other := tmp_path / "other").write_bytes(b"theirs")
    (link := tmp_path / "link").symlink_to(other)
    write_atomically(link, b"ours")
    assert (link.read_bytes(), other.read_bytes()) == (b"ours", b"theirs")


def test_a_users_file_keeps_its_mode_and_a_read_only_one_its_text(tmp_path):
    (file := tmp_path / "config.toml").touch()
    file.chmod(0o640)
    replace_file(file, "new")
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    file.chmod(0o440)
    with pytest.raises(PermissionError):
        replace_file(file, "newer")
    assert file.read_text() == "new"
