// The first view: every project with its branches, the latest first.

import { addressOf } from "./addresses.js";
import { cardPath, getAndKeep } from "./api.js";
import { shortBranch } from "./branch-names.js";
import { dotted, el, words } from "./dom.js";
import { folded, nothing, symbolButton, titleBar } from "./frame.js";
import { keepOnlyCards, keptReply, pairing } from "./keeping.js";
import { loader } from "./loading.js";
import { unsentPanel } from "./unsent.js";
import { ago, counted, distinction } from "./wording.js";

const BRANCHES = 4;
const CARDS_AHEAD = 5;

export function projectsView() {
  const unsent = unsentPanel();
  const { element, load, wake } = loader("v1/projects", ({ projects }, isFresh) => {
    unsent.draw();
    if (isFresh) renewKeptCards(projects).catch(() => {});
    if (projects.length) return projects.map((each) => projectPanel(each, distinction(each, projects)));
    return nothing("Nothing saved yet", "In a repository on your computer, run `wherewasi capture`.");
  });
  const bar = titleBar("Projects", symbolButton("refresh", "Refresh", load));

  function onOutbox({ saved }) {
    unsent.draw();
    if (saved) load();
  }

  return { title: "Projects", parts: [bar, unsent.element, element], ready: load(), wake, onOutbox };
}

function projectPanel(project, which) {
  const row = (branch) =>
    el("li", el("a.row", { href: addressOf("card", { project: project.id, branch: branch.kb_id }) },
      el("span.line", shortBranch(branch.kb, project), el("span.aside", dotted(branch.drafted && branch.headline && "draft", ago(branch.last_activity)))),
      words(`span.clamped.${branch.drafted ? "quiet" : "lead"}`, branch.headline || "No note"),
    ));
  const rows = folded("ul.rows", project.kbs, BRANCHES, row, (rest) => counted(rest, "more branch", "more branches"));
  return el("section.panel.listing", words("h2.elided", project.name), which && words("p.which.small.quiet", which), rows ?? el("p.row.quiet", "Nothing saved yet"));
}

/** Kept cards follow the journal: what was erased there goes, and the latest are fetched before they are opened. */
async function renewKeptCards(projects) {
  const branches = projects
    .flatMap(({ id, kbs }) => kbs.map((each) => ({ path: cardPath(id, each.kb_id), at: new Date(each.last_activity), count: each.snapshot_count, drafted: each.drafted })))
    .sort((a, b) => b.at - a.at);
  const keptCount = ({ path }) => keptReply(path)?.reply.snapshot_count;
  keepOnlyCards(branches.filter((each) => keptCount(each) <= each.count).map(({ path }) => path));
  for (const branch of branches.slice(0, CARDS_AHEAD)) {
    const kept = keptReply(branch.path);
    const isCurrent = keptCount(branch) === branch.count && kept.at > branch.at && kept.reply.drafted === branch.drafted;
    if (pairing() && !isCurrent) await getAndKeep(branch.path);
  }
}
