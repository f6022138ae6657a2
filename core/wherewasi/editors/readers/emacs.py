"""Asking a running Emacs, if it has started its server."""

from pathlib import Path

from wherewasi.editors.positions import EditorPosition
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.servers.emacs import Server, evaluate, lisp_string, servers_of

# Emacs lists its buffers by when they were last in front. It may spell the root in another case.
_OPEN_FILES = """
(let ((root %s) (found ""))
  (dolist (buffer (buffer-list) found)
    (with-current-buffer buffer
      (when (and buffer-file-truename (not (file-remote-p buffer-file-truename))
                 (string-prefix-p root (expand-file-name buffer-file-truename) t))
        (let ((window (get-buffer-window buffer t)))
          (save-excursion
            (save-restriction
              (widen)
              (when window (goto-char (window-point window)))
              (setq found (concat found (format "%%d %%d %%s %%s\\0" (line-number-at-pos)
                                                (1+ (- (point) (line-beginning-position))) (buffer-modified-p)
                                                (expand-file-name buffer-file-truename)))))))))))
"""


def read(query: EditorQuery) -> Tabs:
    answers = (open_in(server, query.root) for server in servers_of(query.processes))
    return Tabs(next(filter(None, answers), []))


def open_in(server: Server, root: Path) -> list[EditorPosition]:
    rows = evaluate(server, _OPEN_FILES % lisp_string(f"{root.as_posix()}/")).split("\0")[:-1]
    return [
        EditorPosition(path, int(line), int(column), unsaved != "nil")
        for line, column, unsaved, path in (row.split(" ", 3) for row in rows)
    ]
