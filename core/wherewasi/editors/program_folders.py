"""Where editors keep their commands, since a desktop session's PATH often lacks those folders."""

import sys

_LINUX = (
    "~/.local/bin",
    "~/.local/share/JetBrains/Toolbox/scripts",
    "~/.local/share/flatpak/exports/bin",
    "/var/lib/flatpak/exports/bin",
    "/snap/bin",
)
_IN_MAC_APPS = (
    "*.app/Contents/Resources/app/bin",
    "Sublime Text.app/Contents/SharedSupport/bin",
    "Emacs.app/Contents/MacOS",
    "Emacs.app/Contents/MacOS/bin",
    "MacVim.app/Contents/bin",
    *(
        f"{app}*.app/Contents/MacOS"
        for app in "IntelliJ PyCharm WebStorm PhpStorm GoLand CLion Rider RubyMine RustRover Android".split()
    ),
)
_MACOS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    "~/.local/bin",
    "~/Library/Application Support/JetBrains/Toolbox/scripts",
    *(f"{place}/{folder}" for folder in _IN_MAC_APPS for place in ("/Applications", "~/Applications")),
)
_IN_WINDOWS_PROGRAMS = (
    *(
        f"{app}/bin"
        for app in ("Microsoft VS Code*", "VSCodium", "Windsurf", "Devin", "Zed", "Neovim", "Emacs/*")
    ),
    "cursor/resources/app/bin",
    "Sublime Text*",
    "JetBrains/*/bin",
    "Android/Android Studio*/bin",
)
_WINDOWS = (
    "~/AppData/Local/JetBrains/Toolbox/scripts",
    "~/scoop/shims",
    *(
        f"{place}/{folder}"
        for folder in _IN_WINDOWS_PROGRAMS
        for place in ("~/AppData/Local/Programs", "C:/Program Files")
    ),
)

# Patterns, in which `*` stands for a version or an edition.
USUAL = {"darwin": _MACOS, "win32": _WINDOWS}.get(sys.platform, _LINUX)
