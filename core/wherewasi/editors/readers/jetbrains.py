"""JetBrains IDEs keep a project's tabs in their own settings, under an id that the project's folder holds."""

import re
from pathlib import Path
from xml.etree import ElementTree

from wherewasi.editors.jetbrains_projects import Project, projects_in
from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import EditorPosition
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.readers.state_files import config_folders, read_store

_TABS = "component[@name='FileEditorManager']"

_last_read: dict[Path, Tabs] = {}


def read(query: EditorQuery) -> Tabs:
    saved = [(file, project) for project in projects_in(query.root) for file in _tab_files(query, project)]
    if not saved:
        return Tabs()
    file, project = max(saved, key=lambda each: written_at(each[0]))
    saved_at = written_at(file)
    if not (query.was_seen or query.is_from_this_run(saved_at)):
        return Tabs()
    tabs = sorted(
        ElementTree.fromstring(read_store(file)).iterfind(f"{_TABS}//file"),
        key=lambda tab: (tab.get("current") != "true", tab.get("current-in-tab") != "true"),
    )
    positions = [_position(entry, project.folder) for tab in tabs for entry in tab.iterfind("entry")]
    # Each part of the file is saved on its own clock, so tabs that have not changed are no newer for it.
    if file not in _last_read or _last_read[file].positions != positions:
        _last_read[file] = Tabs(positions, saved_at)
    return _last_read[file]


def _tab_files(query: EditorQuery, project: Project) -> list[Path]:
    own = project.settings / "workspace.xml"
    try:
        workspace = ElementTree.fromstring(read_store(own))
    except (OSError, ValueError, ElementTree.ParseError):
        return []
    # Old versions keep the tabs in the project itself.
    return _product_files(query, workspace) or ([] if workspace.find(_TABS) is None else [own])


def _product_files(query: EditorQuery, project: ElementTree.Element) -> list[Path]:
    named = project.find("component[@name='ProjectId']")
    project_id = "" if named is None else named.get("id", "")
    if not re.fullmatch(r"[\w-]+", project_id):
        return []
    return [
        file
        for config in config_folders(query.editor)
        for maker in ("JetBrains", "Google")
        for file in (config / maker).glob(f"*/workspace/{project_id}.xml")
    ]


def _position(entry: ElementTree.Element, folder: Path) -> EditorPosition:
    path = entry.get("file", "").removeprefix("file://")
    path = path.replace("$PROJECT_DIR$", str(folder)).replace("$USER_HOME$", str(Path.home()))
    caret = entry.find(".//caret")
    if caret is None:  # what is 0 is left out, and so is a caret that has nothing else
        return (
            EditorPosition(path, 1, 1)
            if entry.find("provider[@editor-type-id='text-editor']") is not None
            else EditorPosition(path)
        )
    line, column = (caret.get(name, "0") for name in ("line", "column"))
    numbers = [int(each) + 1 if each.isdecimal() else None for each in (line, column)]
    return EditorPosition(path, numbers[0], numbers[1])
