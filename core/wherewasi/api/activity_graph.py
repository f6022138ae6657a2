"""Snapshots as br8n's graph of repositories, branches, sessions, files and tasks. Nothing is stored."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from wherewasi.api.br8n_replies import ActivityGraph, ActivityStats, Edge, Hotspot, Node
from wherewasi.history.activity import Filed
from wherewasi.model.ids import derived_id
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import counted, one_line, shorten

_FILES_OF_A_SNAPSHOT = 30
_HOTSPOTS, _NAMED = 8, 5
_TASK_CHARS = 80
_RANKED = {"repos": "repo", "files": "file", "tasks": "task"}


class Graph:
    def __init__(self, snapshots: Iterable[Filed]) -> None:
        self._nodes: dict[str, Node] = {}
        self._edges: dict[tuple[str, str, str], None] = {}
        for each in snapshots:
            self._add(each)

    def shape(self) -> ActivityGraph:
        edges = [
            Edge(
                id=derived_id(source, relation, target),
                source_node_id=source,
                relation=relation,
                target_node_id=target,
                properties={},
            )
            for source, relation, target in self._edges
        ]
        lines = [f"{counted(len(self._nodes), 'node')} and {counted(len(edges), 'edge')}."]
        for name, spots in self._hotspots().items():
            if spots:
                lines.append(
                    f"{name.capitalize()}: {'; '.join(one_line(it['label']) for it in spots[:_NAMED])}"
                )
        return {"nodes": list(self._nodes.values()), "edges": edges, "summary": "\n".join(lines)}

    def stats(self) -> ActivityStats:
        by_type = Counter(node["type"] for node in self._nodes.values())
        return {
            "node_count": len(self._nodes),
            "edge_count": len(self._edges),
            "by_type": by_type,
            "by_relation": Counter(relation for _, relation, _ in self._edges),
            "hotspots": self._hotspots(),
            "snapshots": by_type["session"],
        }

    def _hotspots(self) -> dict[str, list[Hotspot]]:
        degrees = Counter(end for source, _, target in self._edges for end in (source, target))
        ranked = [(self._nodes[node_id], degree) for node_id, degree in degrees.most_common()]
        return {
            name: [Hotspot(label=it["label"], degree=degree) for it, degree in ranked if it["type"] == kind][
                :_HOTSPOTS
            ]
            for name, kind in _RANKED.items()
        }

    def _add(self, filed: Filed) -> None:
        snapshot, project = filed.snapshot, filed.project
        about = {"captured_at": iso_time(snapshot.at), "trigger": snapshot.trigger, "repo": project.name}
        about |= {"branch": snapshot.branch or "", "hypothesis": snapshot.typed_hypothesis or ""}
        session = self._node(snapshot.id, "session", snapshot.id, about)
        repo = self._node(project.id, "repo", project.name, {"path": snapshot.worktree})
        self._edges[session, "on_repo", repo] = None
        parts = [("on_branch", "branch", snapshot.branch), ("pursued", "task", snapshot.typed_hypothesis)]
        for file in snapshot.files[:_FILES_OF_A_SNAPSHOT]:
            parts.append(
                ("viewed" if file.status == "open" and not file.line else "edited", "file", file.path)
            )
        for relation, kind, text in parts:
            if text:
                label = shorten(text, _TASK_CHARS) if kind == "task" else text
                node = self._node(derived_id(project.id, kind, text), kind, label, {"repo": project.name})
                self._edges[session, relation, node] = self._edges[node, "in_repo", repo] = None

    def _node(self, node_id: str, kind: str, label: str, properties: dict[str, Any]) -> str:
        self._nodes.setdefault(
            node_id, {"id": node_id, "type": kind, "label": label, "properties": properties}
        )
        return node_id
