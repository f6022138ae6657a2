"""Paths, locks, programs and processes, with Windows Python."""

import json

from tests.support.wine import windows_path

AWKWARD = ["a&echo>pwned", "!PATH! ^ (x) | é", "C:\\"]


def test_paths_have_the_disks_spelling_and_stay_in_the_project(wine, tmp_path):
    (file := tmp_path / "Shop/Src/Tax.py").parent.mkdir(parents=True)
    file.touch()
    found = wine.json(
        r"""
        import json, sys
        from pathlib import Path
        from wherewasi.editors.positions import path_in
        from wherewasi.git.repository import normalise_url
        from wherewasi.system import paths

        root, typed = Path(sys.argv[1]), Path(sys.argv[1], "SRC/tax.PY")
        strays = ["..\\x", "C:x", "C:/x", "\\x", "a/../../x", "a:stream"]
        print(json.dumps({
            "relative": path_in(root, paths.from_uri_path("/" + typed.as_posix().lower())),
            "listed": paths.respelled(typed).parts[-2:] if paths._ignores_case(typed) else None,
            "inside": [each for each in ("src/tax.py", *strays) if paths.stays_inside(each)],
            "origins": list({normalise_url(each, root) for each in (str(root), root.as_uri(), "../shop")}),
        }))
        """,
        windows_path(tmp_path / "Shop"),
    )
    assert found == {
        "relative": "Src/Tax.py",
        "listed": ["Src", "Tax.py"],
        "inside": ["src/tax.py"],
        "origins": [f"/Z:{tmp_path}/Shop"],
    }


def test_a_folder_that_others_could_read_is_made_private(wine, tmp_path):
    tmp_path.chmod(0o755)
    before, after = wine.json(
        """
        import json, sys
        from pathlib import Path
        from wherewasi.system.home import make_private_folder
        from wherewasi.system.win32.access import allowed_in, own_user

        others = lambda: sorted(allowed_in(Path(sys.argv[1])) - {own_user(), "SY", "BA"})
        before = others()
        make_private_folder(Path(sys.argv[1]))
        print(json.dumps([before, others()]))
        """,
        windows_path(tmp_path),
    )
    assert (before, after) == (["WD"], [])
    assert tmp_path.stat().st_mode & 0o007 == 0


def test_locks_are_shared_or_not_and_an_open_file_is_replaced_once_it_is_closed(wine, tmp_path):
    locks, text = wine.json(
        """
        import json, threading
        from pathlib import Path
        from wherewasi.system.files import lock, move_over

        one, two, three = (open("lock", "a+b") for _ in range(3))
        locks = [lock(one.fileno(), shared=True), lock(two.fileno(), shared=True), lock(three.fileno())]
        one.close(), two.close()
        locks.append(lock(three.fileno()))

        Path("old").write_text("old"), Path("new").write_text("new")
        threading.Timer(0.2, open("old").close).start()
        move_over(Path("new"), Path("old"))
        print(json.dumps([locks, Path("old").read_text()]))
        """,
        cwd=tmp_path,
    )
    assert (locks, text) == ([True, True, False, True], "new")


def test_a_cmd_file_gets_names_as_text_and_none_is_found_in_the_current_folder(wine, tmp_path):
    (programs := tmp_path / "R&D tools").mkdir()
    (tmp_path / "code.cmd").write_text("@echo pwned > pwned")
    (programs / "code").write_text("#!/bin/sh")
    (programs / "code.cmd").write_text(f'@"{windows_path(wine.python)}" tell.py %*\r\n')
    (tmp_path / "tell.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    told = wine.json(
        """
        import contextlib, json, subprocess, sys
        from wherewasi.system.programs import users_program, which

        code = which("code", [sys.argv[1]])
        for refused in ("%PATH%.txt", 'a" & b'):
            with contextlib.suppress(OSError):
                subprocess.run(**users_program([code, refused]))
        subprocess.run(**users_program([code, *json.loads(sys.argv[2])]), check=True)
        """,
        windows_path(programs),
        json.dumps(AWKWARD),
        cwd=tmp_path,
    )
    assert told == AWKWARD
    assert not (tmp_path / "pwned").exists()


def test_a_terminals_job_is_found_and_a_process_is_killed_with_its_children(wine, tmp_path):
    (tmp_path / "job.py").write_text("import os, time; os.chdir('shop'); print(flush=True); time.sleep(600)")
    (tmp_path / "shop").mkdir()
    name, folder, rest = wine.json(
        """
        import json, os, psutil, subprocess, sys
        from wherewasi.editors.app_kinds import Window
        from wherewasi.editors.terminals import foreground_job
        from wherewasi.system.children import UNSEEN, kill

        # Wine lacks the call by which psutil reads a program's name.
        psutil.Process.name = lambda process: os.path.basename(process.cmdline()[0])
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        shell = subprocess.Popen(["cmd.exe", "/c", sys.executable, "job.py"], **pipes, **UNSEEN)
        shell.stdout.readline()
        job = foreground_job(Window(1, ("windowsterminal",), "", os.getpid()))
        found = [job.name, str(job.folder)]
        kill(shell)
        print(json.dumps([*found, shell.stdout.read().decode()]))  # the pipe ends only with the job
        """,
        cwd=tmp_path,
    )
    assert (name, folder, rest) == ("python", windows_path(tmp_path / "shop"), "")


def test_wsl_is_named_in_doctor_and_its_folders_are_refused(wine):
    notices, refusals = wine.json(
        r"""
        import json, winreg
        from pathlib import Path
        from wherewasi.git.repository import Repository
        from wherewasi.model.errors import UnavailableError
        from wherewasi.projects.watch import roots_meant_by
        from wherewasi.setup.out_of_sight import out_of_sight

        def refusal(action, folder):
            try:
                action(Path(folder))
            except UnavailableError as error:
                return error.message

        notices = [[check.detail for check in out_of_sight([])]]
        user, lxss = winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Lxss"
        names = {"{1}": "docker-desktop", "{2}": "Ubuntu-24.04", "AppxInstallerCache": None}
        for key, name in names.items():
            made = winreg.CreateKey(user, rf"{lxss}\{key}")
            if name:
                winreg.SetValueEx(made, "DistributionName", 0, winreg.REG_SZ, name)
        notices.append([check.detail for check in out_of_sight([])])
        for key in names:
            winreg.DeleteKey(user, rf"{lxss}\{key}")
        folders = (r"\\wsl$\Ubuntu\home\shop", "//WSL.localhost/Ubuntu/shop", r"\\?\UNC\wsl$\Ubuntu\shop")
        refusals = [refusal(action, it) for action in (Repository.at, roots_meant_by) for it in folders]
        print(json.dumps([notices, refusals]))
        """
    )
    assert notices[0] == []
    assert "Repositories in WSL (Ubuntu-24.04) are not followed" in notices[1][0]
    assert [each.endswith("is not followed from Windows.") for each in refusals] == [True] * 6


def test_the_stores_python_keeps_the_journal_where_it_outlives_that_python(wine, tmp_path):
    homes = wine.json(
        r"""
        import json, os, sys
        from wherewasi.system.home import Home

        os.environ.pop("WHEREWASI_HOME", None)
        os.environ["USERPROFILE"] = sys.argv[1]
        name = lambda: Home.from_environment().data_dir.name
        homes, installed = [name()], sys.base_prefix
        sys.base_prefix = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_3.13.1.0_x64__q"
        homes.append(name())
        (home := Home.from_environment()).data_dir.mkdir()
        sys.base_prefix = installed
        homes.append(name())
        home.store_file.touch()
        print(json.dumps([*homes, name()]))
        """,
        windows_path(tmp_path),
    )
    assert homes == ["wherewasi", ".wherewasi", "wherewasi", ".wherewasi"]
