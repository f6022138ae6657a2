from pathlib import Path

import pytest

from wherewasi.system import mounts

_TABLE = r"""/dev/vda / ext4 rw 0 0
server:/home /home nfs4 rw 0 0
/dev/vdb /home/me/fast xfs rw 0 0
host /mnt/my\040work virtiofs rw 0 0
me@far: /srv/shop/assets fuse.sshfs rw 0 0
/dev/vdc /opt/hidden/disk ext4 rw 0 0
server:/opt /opt/hidden nfs4 rw 0 0
"""


@pytest.mark.parametrize(
    ("folder", "is_local"),
    [
        ("/srv/blog", True),
        ("/homework", True),
        ("/home/me/fast/shop", True),
        ("/home/me/shop", False),
        ("/mnt/my work/shop", False),
        ("/srv/shop", False),
        ("/opt/hidden/disk/shop", False),
    ],
)
def test_only_a_disk_of_this_machine_is_local(tmp_path, monkeypatch, folder, is_local):
    (table := tmp_path / "mounts").write_text(_TABLE)
    monkeypatch.setattr(mounts, "_TABLE", table)
    assert mounts.is_local(Path(folder)) == is_local


def test_the_kernels_own_table_is_read():
    assert mounts.is_local(Path("/dev/shm"))
    assert not mounts.is_local(Path("/proc"))


def test_nothing_is_local_without_the_table(tmp_path, monkeypatch):
    monkeypatch.setattr(mounts, "_TABLE", tmp_path / "missing")
    assert not mounts.is_local(tmp_path)
