# Builds this system's bundle in dist/: a folder on Linux and Windows, an app on macOS. Run `make bundle`.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

from wherewasi import __version__
from wherewasi.system.own_processes import CONSOLE_PROGRAM, WINDOWED_PROGRAM
from wherewasi_desktop.platforms import icon_files

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
SOURCES = [ROOT / name for name in ("core", "desktop", "resources")]
IS_LINUX = sys.platform not in ("darwin", "win32")
# Optional imports of our libraries, which the development environment happens to satisfy.
UNWANTED_MODULES = ["_pytest", "hypothesis", "mypy", "pip", "pytest", "readline", "setuptools", "tkinter"]
# The hub's library brings a second way to download, which we turn off.
UNWANTED_MODULES += ["hf_xet"]
# Qt plugins that we never use, and that would bring QML, PDF or a copy of GTK with them.
UNWANTED_PLUGINS = (
    "egldeviceintegrations", "generic", "networkinformation", "tls", "qeglfs", "qlinuxfb", "qminimal",
    "qminimalegl", "qvkkhrdisplay", "qvnc", "qgtk3", "qpdf", "qtvirtualkeyboard",
)
# These must match the machine's drivers, fonts and keyboard tables, so the machine's own are used.
SYSTEM_LIBRARIES = ("libstdc++.", "libgcc_s.", "libfontconfig.", "libfreetype.", "libX11.", "libX11-xcb.")


def own_modules():
    """All of them, since platforms, windows, sources and readers are imported by name."""
    for source in SOURCES:
        for file in source.rglob("*.py"):
            parts = file.relative_to(source).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__")


def own_files():
    resources, core = ROOT / "resources", ROOT / "core"
    # Alembic reads its scripts from a folder.
    for source, files in ((resources, resources.rglob("*")), (core, core.glob("*/store/migrations/**/*.py"))):
        for file in files:
            if file.is_file() and "__pycache__" not in file.parts:
                yield str(file), str(file.parent.relative_to(source))


def icon():
    suffix, draw = {"darwin": ("icns", icon_files.icns), "win32": ("ico", icon_files.ico)}.get(
        sys.platform, ("png", lambda: icon_files.png(256))
    )
    (file := Path(workpath, f"wherewasi.{suffix}")).write_bytes(draw())
    return str(file)


def leave_out_unwanted_plugins():
    """Before the analysis, which would otherwise follow each to its libraries."""
    from PyInstaller.utils.hooks.qt import pyside6_library_info as qt

    def is_wanted(file):
        return not {file.parent.name, file.stem.removeprefix("lib").removesuffix("plugin")} & {*UNWANTED_PLUGINS}

    collect = qt.collect_plugins
    qt.collect_plugins = lambda kind: [each for each in collect(kind) if is_wanted(Path(each[0]))]


leave_out_unwanted_plugins()
ICON = icon()
analysis = Analysis(
    [str(HERE / "start.py")],
    pathex=list(map(str, SOURCES)),
    hiddenimports=list(own_modules()),
    # PyInstaller's own hooks bring keyring's back ends and the other libraries' data.
    datas=[*own_files(), *collect_data_files("trafilatura"), (ICON, ".")],
    excludes=UNWANTED_MODULES,
    runtime_hooks=[str(HERE / "before_start.py")],
)
# Our windows are in English only.
analysis.datas = [each for each in analysis.datas if not each[0].endswith(".qm")]
if IS_LINUX:
    # This hook loads Qt in every process, `capture` too, and Qt finds its plugins here without it.
    analysis.scripts = [each for each in analysis.scripts if each[0] != "pyi_rth_pyside6"]
    analysis.binaries = [each for each in analysis.binaries if not each[0].startswith(SYSTEM_LIBRARIES)]

modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],  # git's names are read as UTF-8 in any locale
        exclude_binaries=True,
        name=name,
        console=name == CONSOLE_PROGRAM,
        icon=None if IS_LINUX else ICON,
        upx=False,
    )
    for name in ([CONSOLE_PROGRAM] if IS_LINUX else [CONSOLE_PROGRAM, WINDOWED_PROGRAM])
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="wherewasi", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="wherewasi.app",
        icon=ICON,
        bundle_identifier="app.wherewasi",
        version=__version__,
        info_plist={
            "CFBundleExecutable": WINDOWED_PROGRAM,
            # PyInstaller sets this for a console program, and such an app can show no window.
            "LSBackgroundOnly": False,
            "LSUIElement": True,
            "NSHighResolutionCapable": True,
        },
    )
