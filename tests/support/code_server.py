"""A real VS Code: code-server on the loopback interface, in a Chromium that can reach nothing else."""

import json
import os
import re
import shutil
from contextlib import suppress
from urllib.parse import quote

from tests.support.desktop import eventually, require

_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.enableExperiments": False,
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "workbench.editor.enablePreview": False,
    "git.enabled": False,
    "files.autoSave": "off",
}
_CHROMIUM = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --disable-dev-shm-usage --no-proxy-server --password-store=basic --window-size=800,700"
    " --test-type"
).split()


def patiently(probe, what):
    """On a busy machine, VS Code can take minutes to start."""
    for _ in range(5):
        with suppress(AssertionError):
            return eventually(probe, what)
    return eventually(probe, what)


class CodeServer:
    def __init__(self, screen, monkeypatch):
        """Only puts it on PATH, so that an extension can be installed before it starts."""
        if folder := os.getenv("WHEREWASI_TEST_CODE_SERVER_BIN"):
            monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
        require("code-server", "chromium")
        monkeypatch.setenv("EXTENSIONS_GALLERY", "{}")
        self.screen, self.program = screen, shutil.which("code-server")

    def open(self, folder):
        screen, log = self.screen, self.screen.folder / "code-server.log"
        settings = screen.folder / ".local/share/code-server/User/settings.json"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(json.dumps(_SETTINGS))
        off = ("--disable-telemetry", "--disable-update-check", "--disable-workspace-trust")
        with log.open("w") as output:
            screen.start(self.program, "--auth", "none", "--bind-addr", "127.0.0.1:0", *off, stdout=output)
        address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()), "it listens")[0]
        screen.start(
            "chromium",
            *_CHROMIUM,
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={screen.folder}/chromium",
            f"--app={address}/?folder={quote(str(folder))}",
        )
        self.window = patiently(lambda: screen.window(f"{folder.name} - code-server"), "it has loaded")

    @property
    def title(self):
        return self.screen.xdotool("getwindowname", self.window)
