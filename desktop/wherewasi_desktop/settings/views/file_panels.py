"""The panels that mostly stand for keys of config.toml, and what they say about each."""

import sys

from wherewasi_desktop.settings.views.fields import (
    ChoiceField,
    DeliberateField,
    FlagField,
    MemberField,
    NumberField,
    TextField,
)
from wherewasi_desktop.settings.views.hotkey_field import HotkeyField
from wherewasi_desktop.settings.views.lists import CalendarField, ListField
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.inputs import Switch
from wherewasi_desktop.widgets.theme import Theme

HOTKEYS = {
    "capture": ("Leave a note", "Saves where you are, and asks what you were thinking."),
    "resume": ("Where was I?", "Shows the card for the repository that you are in."),
    "search": ("Threads and search", "Lists what you are in the middle of, and searches your notes."),
}
_SOURCES = {
    "git": ("Upstream commits", "Fetches from your remote. No branch of yours moves."),
    "dependencies": (
        "Dependencies",
        "Sends public packages' names and versions to deps.dev, OSV and their forges.",
    ),
    "forge": (
        "Pull requests and issues",
        "Sends the repository's and the branch's name to GitHub or GitLab.",
    ),
    "docs": ("Documents", "Reads changed documents, and requests pages that you pinned or linked."),
    "web": ("The web", "Searches for pages about your hypothesis, if you allow it below."),
}
_CONSENT = (
    "Sends your hypothesis or topic to Tavily, Brave or your SearXNG, or else to Stack Overflow and GitHub. "
    "Code, paths, secrets and the project's names are taken out first; a private name that looks like an "
    "ordinary word is not."
)
_ENDPOINTS = {
    "github": "GitHub Enterprise",
    "gitlab": "GitLab",
    "searxng": "SearXNG",
    "tavily": "Tavily",
    "brave": "Brave Search",
    "stackexchange": "Stack Exchange",
    "deps_dev": "deps.dev",
    "osv": "OSV",
}


class LoginRow(Row):
    def __init__(self, theme: Theme) -> None:
        switch = Switch(theme, "Start at login")
        super().__init__(theme, "Start at login", "Snapshots are taken only while it runs.", switch)
        self.switch = switch


def general(theme: Theme, login: LoginRow) -> Panel:
    panel, themes = Panel(theme, "General"), {"system": "System", "light": "Light", "dark": "Dark"}
    panel.group("", login)
    panel.group(
        "Appearance",
        ChoiceField(theme, "appearance.theme", "Theme", "", themes),
        FlagField(
            theme,
            "appearance.presenting",
            "Hide note text while presenting",
            "For sharing your screen. Once used, it is in the tray menu too.",
        ),
    )
    return panel


def history(theme: Theme) -> Panel:
    panel = Panel(theme, "History", "What is kept of your work in them.")
    thinning = "Older snapshots without a note are thinned to one a day, for good. 0 keeps them all."
    panel.group(
        "",
        DeliberateField(theme, "retention.thin_after_days", "Thin snapshots after", thinning, "days"),
        DeliberateField(
            theme, "retention.version_days", "Keep versions of files for", "0 keeps none.", "days"
        ),
        DeliberateField(
            theme, "retention.version_megabytes", "Room for versions", "The oldest go first.", "MiB"
        ),
        FlagField(
            theme, "attention.discard_notice", "Say when changes are discarded", "They are kept either way."
        ),
        FlagField(
            theme, "agents.record", "Record coding agents", "Their task, last reply and turns, by hooks."
        ),
    )
    return panel


def timing(theme: Theme) -> Panel:
    panel = Panel(theme, "Timing", "When the card appears, and when a nudge may ask what you were thinking.")
    away = "This long away or idle, and the card greets you."
    panel.group("The card", NumberField(theme, "attention.away_after", "Away after", away))
    panel.group(
        "Nudges",
        NumberField(
            theme, "attention.nudge_after", "Nudge after", "Time in another app. A call asks at once."
        ),
        NumberField(theme, "attention.min_work", "Least work", "Work since your last note, before it asks."),
        NumberField(theme, "attention.cooldown", "Between nudges", "It doubles with each one you ignore."),
    )
    quiet, end = "No nudges in this span, such as 22:00-08:00.", "One nudge at this time, such as 17:30."
    panel.group(
        "Your day",
        TextField(theme, "attention.quiet_hours", "Quiet hours", quiet, "None", 14.5),
        TextField(theme, "attention.end_of_day", "End of day", end, "None", 14.5),
    )
    return panel


class CalendarPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(
            theme, "Calendars", "A nudge two minutes before a meeting, while you still remember."
        )
        sources = "An ICS file, or a calendar's private address. Only an address's host is shown."
        emails = "Meetings that you declined under one of these bring no nudge."
        self.sources = CalendarField(theme, "calendar.sources", "Calendars", sources, "Paste an address")
        self.group("", self.sources)
        self.group("", ListField(theme, "calendar.emails", "My email addresses", emails, "you@example.com"))


def hotkeys(theme: Theme) -> Panel:
    panel = Panel(theme, "Hotkeys", "They work in any app. Choose one, then press the new keys.")
    panel.group("", *(HotkeyField(theme, f"hotkeys.{name}", *words) for name, words in HOTKEYS.items()))
    return panel


def apps(theme: Theme) -> Panel:
    panel = Panel(theme, "Apps", "The common editors, terminals and call apps are known already.")
    opens = "Opens {path} at {line}, in place of the editor that you were using."
    panel.group("Editor", TextField(theme, "editor.command", "Editor command", opens, "hx {path}:{line}"))
    calls = "Leaving for one brings a nudge at once."
    terminals = "A job in a repository there counts as work."
    kind, call, terminal = {
        "darwin": ("A bundle id", "us.zoom.xos", "com.apple.Terminal"),
        "win32": ("A program's name", "zoom", "mintty"),
    }.get(sys.platform, ("A window class or app id", "zoom", "kitty"))
    panel.group(
        "Other apps",
        ListField(theme, "apps.calls", "Call apps", calls, f"{kind}, such as {call}"),
        ListField(theme, "apps.terminals", "Terminals", terminals, f"{kind}, such as {terminal}"),
    )
    return panel


def explore(theme: Theme) -> Panel:
    panel = Panel(theme, "Explore", "What Explore looks at when you ask. It never sends code or a diff.")
    sources = (MemberField(theme, "explore.sources", name, *words) for name, words in _SOURCES.items())
    panel.group("Sources", *sources)
    fetching = "Fetches from your remotes each hour, unasked, so that the card knows what moved."
    panel.group(
        "Permissions",
        FlagField(theme, "explore.web_consent", "Allow web search", _CONSENT),
        FlagField(theme, "explore.background_fetch", "Fetch in the background", fetching),
    )
    mirrors = "Registries that hold only public packages. Names from any other are never sent."
    panel.group(
        "Packages", ListField(theme, "explore.public_indexes", "Public mirrors", mirrors, "A host name")
    )
    return panel


def endpoints(theme: Theme) -> Panel:
    panel = Panel(
        theme, "Endpoints", "Base addresses, for services that you host. A service's key goes there too."
    )
    usual = {"github": "https://HOST", "gitlab": "https://HOST", "searxng": "https://HOST"}
    panel.group(
        "",
        *(
            TextField(theme, f"explore.endpoints.{name}", title, "", usual.get(name, "The usual one"), 24)
            for name, title in _ENDPOINTS.items()
        ),
    )
    panel.group(
        "Jira",
        TextField(theme, "jira.url", "Jira address", "For a ticket's title and status.", "https://HOST", 24),
        TextField(theme, "jira.email", "Jira email", "For Jira Cloud only.", "you@example.com", 24),
    )
    return panel
