// The card's sections, in the desktop's words. Each gives nothing when it has nothing to say.

import { addressOf } from "./addresses.js";
import { dotted, el, webLink, words } from "./dom.js";
import { fileRow, snippetWell, totalsLabel } from "./files.js";
import { folded } from "./frame.js";
import { clipped } from "./passages.js";
import { ago, capitalised, counted, day, momentLabel, outcome, trailLabel } from "./wording.js";

const FILES = 5;
const TRAIL_STEPS = 3;
const CHANGES = 5;
const AGENT_STEPS = 4;
const CHECKPOINTS = 3;
const FINDINGS = 3;
const MOMENTS = 4;
const STEP_SIGNS = { "in progress": "working", blocked: "alert" };

export function section(title, ...content) {
  return content.flat(Infinity).some(Boolean) && el("section.part", el("h2.caption", title), content);
}

const entryAddress = ({ id }) => addressOf("entry", { id });
const more = (noun) => (count) => counted(count, `more ${noun}`);

function item({ sign, text, aside, isQuiet }) {
  return el("li.item",
    el(`span.sign.${sign}`, { "aria-hidden": "true" }),
    words(`span.clamped.${isQuiet ? "quiet" : ""}`, text),
    aside && el("span.aside.elided", aside),
  );
}

export function wherePart(card) {
  const shown = card.files.slice(0, FILES);
  const changed = shown.filter((file) => file.status !== "open").length;
  const hidden = Math.max(card.totals.files - changed, card.files.length - shown.length);
  const totals = card.totals.files > 0 && ` · ${totalsLabel(card.totals)}`;
  const rest = hidden > 0 && el("p.small.quiet", `and ${counted(hidden, "more file")}`, totals);
  const [newest] = card.snapshots;
  const link = (files, last) =>
    (files.length > 0 || last) && el("a.files", { href: newest && entryAddress(newest) }, files.length > 0 && el("ul", files.map(fileRow)), last);
  const above = shown.slice(0, snippetRow(card, shown) + 1);
  return section("Where you were",
    above.length > 0 && [link(above), snippetWell(card.snippet)],
    link(shown.slice(above.length), rest),
    surroundings(card.command?.text === card.failing?.command ? { ...card, command: null } : card, TRAIL_STEPS),
  );
}

/** Which file the snippet goes under, or -1. An old snapshot's goes under the first change. */
function snippetRow({ snippet, snippet_path: path }, files) {
  const isItsOwn = (file) => (path ? file.path === path : !["open", "committed"].includes(file.status));
  return snippet.length ? files.findIndex(isItsOwn) : -1;
}

/** The edit trail, the last command and what the limits cut, of a card or a snapshot. */
export function surroundings({ trail, command, cuts }, steps = trail.length) {
  const edits = trailLabel(trail.slice(-steps));
  return [
    edits && el("p.small.quiet", "Edited ", el("span.code", edits)),
    command && el("p.line",
      el("span.code.clamped", `$ ${command.text}`),
      el(`span.aside.${command.status ? "bad" : ""}`, outcome(command)),
    ),
    cuts.map((cut) => el("p.small.caution", cut)),
  ];
}

export function awayPart(card) {
  // Conflicts are drawn as alerts, except on a card that the phone kept from a release with none.
  const news = card.changes.filter(({ kind }) => !["conflict", "collision"].includes(kind) || !card.alerts);
  const concerning = news.filter((change) => change.concerns);
  const changes = concerning.map(({ kind, text, where }) =>
    kind === "conflict" ? { sign: "alert", text } : { sign: "change", text, aside: el("span.code", where.split("/").pop()) });
  const indirect = news.length - concerning.length;
  const commits = counted(card.other_commits, concerning.length ? "other commit" : "commit");
  const branches = card.other_branches?.length ? ` on ${card.other_branches.join(" and ")}` : "";
  const rest = [
    indirect > 0 && { sign: "minor", text: counted(indirect, "indirect dependency", "indirect dependencies") },
    card.other_commits > 0 && { sign: "minor", text: `${commits}${branches}, none in your files` },
    ...card.unchecked.map((text) => ({ sign: "unknown", text })),
  ].filter(Boolean).map((each) => ({ ...each, isQuiet: true }));
  const meanwhile = card.meanwhile.map((each) => ({ sign: "minor", text: momentLabel(each), aside: `here, ${ago(each.at)}` }));
  return section("While you were away",
    folded("ul.items", changes, CHANGES, item, more("change")),
    folded("ul.items", [...rest, ...meanwhile], CHANGES, item, (count) => `${count} more`),
  );
}

/** A card that the phone kept from an older release has no such fields. */
export function teamPart({ team_checkpoints: checkpoints = [], alerts = [] }) {
  const news = checkpoints.filter(({ id }) => !alerts.some(({ subject }) => subject === id));
  const items = news.map(({ actor, type, summary, created_at: at }) =>
    ({ sign: type === "blocker" ? "alert" : "change", text: `${actor}, ${type.replaceAll("_", " ")}: ${summary}`, aside: ago(at) }));
  return section("From your team", folded("ul.items", items, CHECKPOINTS, item, more("checkpoint")));
}

export function agentPart({ agent: work, drafted }) {
  if (!work) return null;
  const who = work.status_label ?? (work.agent ? ["From the agent ", el("bdi", work.agent)] : "From an agent");
  const said = work.said ?? work.summary;
  const left = [
    ...(work.task && !drafted ? [[work.task, "task"]] : []),
    ...work.steps.map((step) => [step.description, step.status.replace("_", " ")]),
    ...work.open_items.map((text) => [text, "open"]),
    ...(work.commits ?? []).slice(-3).reverse().map((text) => [text, "its commit"]),
  ].map(([text, state]) => ({ sign: STEP_SIGNS[state] ?? "minor", text, aside: state }));
  return section([who, `, ${ago(work.at)}`, work.interrupted && ", cut off"],
    said && clipped(words("p.prose", said), said),
    folded("ul.items", left, AGENT_STEPS, item, more("step")),
  );
}

export const sourceName = (source) => ({ git: "Upstream", chat: "Chat model" })[source] ?? capitalised(source);

export function findingsPart({ findings }) {
  const draw = (finding) =>
    el("li.well.finding",
      el("a", { href: entryAddress(finding) },
        words("strong.clamped", finding.title),
        finding.text && words(`span.clamped.prose.${finding.source === "git" ? "code" : "small"}`, finding.text),
        finding.why && words("span.clamped.small.quiet", finding.why),
      ),
      el("div.line", el("span.caption", dotted(sourceName(finding.source), finding.at && day(finding.at))), webLink(finding.url)),
    );
  return section("Findings", folded("ul.findings", findings, FINDINGS, draw, more("finding")));
}

/** Earlier notes and commits that say something the rest of the card does not. */
export function recentPart(card) {
  const said = new Set([card.hypothesis, ...card.meanwhile.map((moment) => moment.summary)]);
  const isTelling = ({ hypothesis, summary, trigger }) => hypothesis || summary.startsWith("Next: ") || trigger === "commit";
  const isTheDraft = ({ summary, trigger }) =>
    card.drafted && trigger === "commit" && summary.toLowerCase().endsWith(` ${card.hypothesis}`.toLowerCase());
  const recent = card.snapshots.filter((each) => isTelling(each) && !isTheDraft(each)).filter(({ summary }) => !said.has(summary) && said.add(summary));
  const draw = (moment) =>
    el("li", el("a.moment", { href: entryAddress(moment) },
      el("span.small.quiet", ago(moment.at)),
      words(`span.clamped.${moment.retired ? "quiet" : ""}`, momentLabel(moment)),
    ));
  return section("Recent snapshots", folded("ul.moments", recent, MOMENTS, draw, more("snapshot")));
}
