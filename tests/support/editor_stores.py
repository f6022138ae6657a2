"""State files as editors write them. Each takes tabs as (path, line, column), the active one first."""

import json
import sqlite3
from contextlib import closing
from xml.sax.saxutils import quoteattr

UNSAVED = "text that was never saved"


def write_vscode(config, root, tabs, name="Code", workspace="0a1b"):
    """`root` is the window's folder or its workspace file, or the address of a remote one."""
    folder = config / name / "User/workspaceStorage" / workspace
    folder.mkdir(parents=True, exist_ok=True)
    address = root if isinstance(root, str) else root.as_uri()
    kind = "workspace" if address.endswith((".code-workspace", "workspace.json")) else "folder"
    (folder / "workspace.json").write_text(json.dumps({kind: address}))

    def editor(path):
        resource = {
            "$mid": 1,
            "fsPath": str(path),
            "external": path.as_uri(),
            "path": str(path),
            "scheme": "file",
        }
        return {
            "id": "workbench.editors.files.fileEditorInput",
            "value": json.dumps({"resourceJSON": resource}),
        }

    editors = [editor(path) for path, *_ in reversed(tabs)]
    settings = [{"id": "workbench.input.settings2", "value": ""}]
    groups = [
        {"id": 0, "editors": settings, "mru": [0]},
        {"id": 3, "editors": editors, "mru": list(range(len(tabs)))[::-1]},
    ]
    grid = {"root": {"type": "branch", "data": [{"type": "leaf", "data": group} for group in groups]}}
    positions = [
        [path.as_uri(), {"3": {"cursorState": [{"position": {"lineNumber": line, "column": column}}]}}]
        for path, line, column in tabs
    ]
    items = {
        "memento/workbench.parts.editor": {"editorpart.state": {"serializedGrid": grid, "activeGroup": 3}},
        "memento/workbench.editors.files.textFileEditor": {"textEditorViewState": positions},
    }
    with closing(sqlite3.connect(file := folder / "state.vscdb")) as database, database:
        database.execute("CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
        database.executemany(
            "INSERT INTO ItemTable VALUES (?, ?)", [(k, json.dumps(v)) for k, v in items.items()]
        )
    return file


def write_jetbrains(config, root, tabs, settings=".idea", project_id="2xYz"):
    (root / settings).mkdir(parents=True, exist_ok=True)
    own = f'<project version="4"><component name="ProjectId" id="{project_id}" /></project>'
    (root / settings / "workspace.xml").write_text(own)

    def tab(path, line, column):
        url = quoteattr(f"file://{path}".replace(str(root), "$PROJECT_DIR$"))
        caret = " ".join(f'{key}="{at - 1}"' for key, at in (("line", line), ("column", column)) if at > 1)
        current = ' current-in-tab="true"' * (path == tabs[0][0])
        return (
            f'<file{current}><entry file={url}><provider selected="true" editor-type-id="text-editor">\n'
            f"<state>{f'<caret {caret} />' if caret else ''}</state></provider></entry></file>\n"
        )

    file = config / f"JetBrains/PyCharm2025.1/workspace/{project_id}.xml"
    file.parent.mkdir(parents=True, exist_ok=True)
    leaf = "".join(tab(*each) for each in [*tabs[1:], tabs[0]])
    file.write_text(
        f'<project><component name="FileEditorManager">\n<leaf>{leaf}</leaf></component></project>\n'
    )
    return file


def write_zed(data, root, tabs):
    file = data / "zed/db/0-stable/db.sqlite"
    file.parent.mkdir(parents=True)
    with closing(sqlite3.connect(file)) as database, database:
        database.executescript("""
            CREATE TABLE workspaces (workspace_id INTEGER, paths, timestamp DEFAULT CURRENT_TIMESTAMP);
            CREATE TABLE panes (pane_id INTEGER PRIMARY KEY, workspace_id, active);
            CREATE TABLE items (item_id, workspace_id, pane_id, kind, position, active);
            CREATE TABLE editors (item_id, workspace_id, path BLOB, contents);
            CREATE TABLE editor_selections (item_id INTEGER PRIMARY KEY, editor_id, workspace_id, start, end);
            INSERT INTO panes VALUES (5, 1, 1);
        """)
        database.execute("INSERT INTO workspaces (workspace_id, paths) VALUES (1, ?)", [str(root)])
        for item, (path, line, column) in enumerate(tabs):
            at = len(_before(path, line, column).encode())
            database.execute(
                "INSERT INTO items VALUES (?, 1, 5, 'Editor', ?, ?)", [item, item or 999, not item]
            )
            database.execute("INSERT INTO editors VALUES (?, 1, ?, ?)", [item, bytes(path), UNSAVED])
            database.execute("INSERT INTO editor_selections VALUES (NULL, ?, 1, ?, ?)", [item, at, at])
    return file


def write_sublime(config, root, tabs):
    sheets = [
        {"file": str(path), "stack_index": index, "settings": {"selection": [[0, len(_before(path, *at))]]}}
        for index, (path, *at) in enumerate(tabs)
    ]
    window = {
        "buffers": [{"contents": UNSAVED}],
        "folders": [{"path": str(root)}],
        "groups": [{"selected": len(sheets), "sheets": [{"buffer": 0}, *reversed(sheets)]}],
    }
    file = config / "sublime-text/Local/Auto Save Session.sublime_session"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps({"windows": [{"groups": []}, window]}, indent="\t", ensure_ascii=False))
    return file


# By editor: its process's name, the folder of its state, and what writes that.
STORES = {
    "vscode": ("code", ".config", write_vscode),
    "pycharm": ("pycharm", ".config", write_jetbrains),
    "zed": ("zed-editor", ".local/share", write_zed),
    "sublime": ("sublime_text", ".config", write_sublime),
}


def _before(path, line, column):
    lines = path.read_text().splitlines(keepends=True) if path.exists() else [""]
    return "".join(lines[: line - 1]) + lines[line - 1][: column - 1]
