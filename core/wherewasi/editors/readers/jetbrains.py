"""JetBrains IDEs keep a project's tabs in their own settings, under an id that the project's folder holds."""

import re
from pathlib import Path
from xml.etree import ElementTree

from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import EditorPosition
from wherewasi.editors.readers import EditorQuery
from wherewasi.editors.readers.state_files import config_folders, read_store

_TABS = "component[@name='FileEditorManager']"


def read(query: EditorQuery) -> list[EditorPosition]:
    own = query.root / ".idea/workspace.xml"
    project = ElementTree.fromstring(read_store(own))
    # Old versions keep the tabs in the project itself.
    file = max(_product_files(query, project), key=written_at, default=own)
    if not (query.was_seen or query.is_from_this_run(written_at(file))):
        return []
    workspace = project if file == own else ElementTree.fromstring(read_store(file))
    tabs = sorted(
        workspace.iterfind(f"{_TABS}//file"),
        key=lambda tab: (tab.get("current") != "true", tab.get("current-in-tab") != "true"),
    )
    return [_position(entry, query.root) for tab in tabs for entry in tab.iterfind("entry")]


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


def _position(entry: ElementTree.Element, root: Path) -> EditorPosition:
    path = entry.get("file", "").removeprefix("file://")
    path = path.replace("$PROJECT_DIR$", str(root)).replace("$USER_HOME$", str(Path.home()))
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
