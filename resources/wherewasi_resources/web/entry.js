// One entry in full: a snapshot, a memory, a finding or an agent's session.

import { addressOf } from "./addresses.js";
import { request } from "./api.js";
import { wholeBranch } from "./branch-names.js";
import { section, sourceName, surroundings } from "./card-parts.js";
import { el, fill, webLink, words } from "./dom.js";
import { diffWells, fileRow, totalsLabel } from "./files.js";
import { backBar, failed, folded, waiting } from "./frame.js";
import { clipped, headlineOf, labelled } from "./passages.js";
import { capitalised, clockTime, counted, day, occasion, when } from "./wording.js";

const FILES = 10;
const RETIRED = { done: "marked as done", merge: "its branch was merged" };
const KINDS = new Map(Object.entries({ snapshot, memory, finding, session }));

export function entryView({ id = "" }) {
  const [bar, body] = [backBar("Entry"), el("div.stack")];

  async function load() {
    fill(body, waiting());
    try {
      const entry = await request("GET", `v1/entries/${encodeURIComponent(id)}`);
      fill(bar.querySelector("h1"), capitalised(entry.kind));
      fill(body, drawEntry(entry));
    } catch (failure) {
      fill(body, failed(failure, load));
    }
  }

  return { title: "Entry", parts: [bar, body], ready: load() };
}

function drawEntry(entry) {
  const { project, branch, branch_id } = entry;
  const at = entry.found_at ?? entry.at;
  // Null is global. A finding or a session comes without its project.
  const owner = project === null ? "global" : (project?.name ?? (entry.kind === "finding" && sourceName(entry.source)));
  const place = [owner && words("strong.elided", owner), branch && wholeBranch(branch)];
  const card = project?.id && branch_id && addressOf("card", { project: project.id, branch: branch_id });
  return el("article.panel.card",
    el("div.body",
      el("div.line", el("span.place.whole", place), el("span.aside", when(at))),
      (KINDS.get(entry.kind) ?? unknown)(entry, ["When", `${day(at)}, ${clockTime(at)}`]),
    ),
    card && el("div.foot", el("a.plain", { href: card }, "Open the branch’s card")),
  );
}

function facts(...pairs) {
  const given = pairs.filter(([, value]) => value);
  return el("dl.facts", given.map(([label, value]) => [el("dt", label), el("dd", value instanceof Node ? value : el("bdi", value))]));
}

const prose = (text, selector = "p.prose") => text && words(selector, text);
const listed = (title, texts) => section(title, texts.length > 0 && el("ul.bullets", texts.map((text) => words("li", text))));

function snapshot(entry, time) {
  const { hypothesis, draft, files, totals, long_note } = entry;
  return [
    !hypothesis && draft && el("p.tag.quiet", "Draft"),
    headlineOf(hypothesis ?? draft ?? "Snapshot", !hypothesis),
    entry.next && labelled("Next", entry.next),
    facts(
      time,
      ["Taken", occasion(entry)],
      ["Where", [entry.worktree, entry.machine].filter(Boolean).join(" on ")],
      ["State", entry.state],
      ["Commit", entry.commit && `${entry.commit.slice(0, 7)} ${entry.subject ?? ""}`],
      ["Retired", RETIRED[entry.retired_by]],
    ),
    section("The whole note", long_note && clipped(prose(long_note), long_note)),
    section(totals.files > 1 ? `Files · ${totalsLabel(totals)}` : "Files",
      folded("ul.files", files, FILES, fileRow, (rest) => counted(rest, "more file")),
      surroundings(entry),
    ),
    section("Terminal", prose(entry.terminal_tail, "p.prose.code.well")),
    section("Diff", entry.diff && diffWells(entry.diff)),
  ];
}

function memory(entry, time) {
  return [
    prose(entry.text, "p.prose.statement"),
    facts(
      time,
      ["Type", entry.type],
      ["About", [entry.about, entry.attribute].filter(Boolean).join(" · ")],
      ["Tags", entry.tags.join(", ")],
      ["Entities", entry.entities.filter((each) => each !== entry.about).join(", ")],
      ["Author", entry.author],
      ["Source", entry.source],
      ["Reference", webLink(entry.ref) ?? entry.ref],
    ),
    listed("Earlier", entry.earlier.map(({ text, at }) => `${text} (from ${day(at)})`)),
  ];
}

function finding(entry, time) {
  return [
    headlineOf(entry.title),
    prose(entry.text, entry.source === "git" ? "p.prose.code.well" : "p.prose"),
    facts(
      time,
      ["Why", entry.why],
      ["Dated", entry.at && day(entry.at)],
      ["Link", webLink(entry.url) ?? entry.url],
    ),
  ];
}

function session(entry, time) {
  const step = ({ status, description, notes }) =>
    `${capitalised(status.replace("_", " "))}: ${[description, notes].filter(Boolean).join(" · ")}`;
  return [
    prose(entry.summary ?? entry.task ?? "An agent’s session", "p.prose.statement"),
    facts(
      time,
      ["Agent", entry.agent],
      ["Said", entry.said],
      ["Scope", entry.scope.join(", ")],
      ["Issues", entry.issuesReferenced.join(", ")],
    ),
    listed("Decided", entry.decisionsMade),
    listed("Open", entry.openItems),
    listed("Plan", (entry.planSteps ?? []).map(step)),
    listed("Files", entry.filesEdited),
    listed("Links", (entry.externalRefs ?? []).map(({ text, url }) => [text, " ", webLink(url) ?? url])),
  ];
}

/** A kind from a newer release is shown by whatever text it holds. */
function unknown(entry, time) {
  const texts = Object.entries(entry).filter(([name, value]) => typeof value === "string" && !/(^|_)(id|at|kind)$/.test(name));
  return facts(time, ...texts.map(([name, value]) => [capitalised(name.replaceAll("_", " ")), value]));
}
