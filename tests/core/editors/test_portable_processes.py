"""The psutil back end, on this system's real processes."""

import ctypes
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.desktop import eventually, require
from wherewasi.editors.launch import terminal_script
from wherewasi.editors.processes import libproc
from wherewasi.editors.processes.portable import Process, own_processes
from wherewasi.editors.servers import neovim


@pytest.mark.portable
def test_a_child_is_read_until_it_ends(tmp_path):
    command = [getattr(sys, "_base_executable", sys.executable), "-c", "print(); input()", "a b"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [command[0], "-u", *command[1:]], cwd=tmp_path, env=os.environ | {"MARK": "é"}, **pipes
    ) as child:
        child.stdout.readline()
        found = Process.find(child.pid)
        assert (found.folder, found.arguments[-1], found.variable("MARK")) == (tmp_path, "a b", "é")
        assert found in Process.find(os.getpid()).children()
        assert found in own_processes(lambda name: name == found.name)
        assert not found.has_ended
        child.communicate(b"\n")
    assert found.has_ended


def test_neovims_socket_is_found(tmp_path):
    require("nvim")
    command = ["nvim", "--clean", "--headless", "--listen", "./socket"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL) as editor:
        try:
            _, socket = eventually(
                lambda: next(neovim.sockets_of([Process.find(editor.pid)]), None), "it listens"
            )
        finally:
            editor.kill()
    assert socket == str(tmp_path / "socket")


@pytest.mark.parametrize(
    ("name", "command"),
    [("idea64.exe", "idea"), ("Code - Insiders.exe", "code-insiders"), ("Code Helper (GPU)", "code")],
)
def test_a_process_is_named_as_its_command_is(run_as, name, command):
    pid = run_as(name).pid
    eventually(lambda: Process.find(pid).name == command, "it is so named")


@pytest.mark.parametrize(("device", "job"), [(0x10000003, (7, 0x10000003, 9)), (0xFFFFFFFF, (7, 0, 0))])
def test_the_foreground_job_is_read_from_macos_process_record(monkeypatch, device, job):
    after_names = "nfiles pgid pjobc e_tdev e_tpgid nice".split()

    class BsdInfo(ctypes.Structure):
        _fields_ = (
            ("ids", ctypes.c_uint32 * 12),
            ("comm", ctypes.c_char * 16),
            ("name", ctypes.c_char * 32),
            *((name, ctypes.c_uint32) for name in after_names),
            ("start", ctypes.c_uint64 * 2),
        )

    def proc_pidinfo(pid, flavor, _argument, buffer, size):
        if (pid, flavor, size) != (42, 3, ctypes.sizeof(BsdInfo)):
            return 0
        about = BsdInfo.from_buffer(buffer)
        about.pgid, about.e_tdev, about.e_tpgid = 7, device, 9
        return size

    monkeypatch.setattr(libproc, "_library", lambda: SimpleNamespace(proc_pidinfo=proc_pidinfo))
    assert (libproc.job_of(42), libproc.job_of(1)) == (job, (0, 0, 0))


def test_the_file_for_macos_terminal_runs_the_command_as_it_is_and_goes(tmp_path):
    (folder := tmp_path / "it's $here").mkdir()
    script = terminal_script(["touch", "--", name := "$(echo no) `x` 'é\n\""], folder)
    subprocess.run([script], check=True)
    assert [each.name for each in folder.iterdir()] == [name]
    assert not script.exists()
