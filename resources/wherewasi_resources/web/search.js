// Searching one project or all, with the band that says how much the journal holds.

import { addressOf, amendAddress } from "./addresses.js";
import { getAndKeep, request, withQuery } from "./api.js";
import { band } from "./band.js";
import { shortBranch } from "./branch-names.js";
import { announce, dotted, el, fill, words } from "./dom.js";
import { failed, nothing, titleBar, waiting, withCommands } from "./frame.js";
import { keptReply } from "./keeping.js";
import { listedProject, namesakeLine } from "./namesakes.js";
import { symbol } from "./symbols.js";
import { counted, day, distinction, figure, when } from "./wording.js";

const RESULTS = 30;
const HEADLINE_CHARS = 160;
const EARLIER_VALUES = 3;
const TAGS = 5;

export function searchView({ q = "", project = "" }) {
  const field = el("input", {
    type: "search",
    dir: "auto",
    value: q,
    enterkeyhint: "search",
    autocapitalize: "none",
    placeholder: "Notes, code, memories",
    "aria-label": "Search for",
    "data-first": !q,
  });
  const scope = el("select", { "aria-label": "Search in", onchange: submit });
  const results = el("div.stack");
  let latest = 0;

  function offer({ projects }) {
    const known = projects.some(({ id }) => id === project) || !project;
    const labelled = projects.map((each) => {
      const which = distinction(each, projects);
      return { id: each.id, name: which ? `${each.name} (${which})` : each.name };
    });
    const choices = [{ id: "", name: "All projects" }, ...labelled, ...(known ? [] : [{ id: project, name: "This project" }])];
    fill(scope, choices.map(({ id, name }) => Object.assign(el("option", name), { value: id })));
    scope.value = project;
  }

  function submit(event) {
    event.preventDefault();
    [q, project] = [field.value.trim(), scope.value];
    amendAddress("search", { q, project });
    field.toggleAttribute("data-first", !q);
    if (q) field.blur(); // The keyboard would cover the results.
    search();
  }

  async function search() {
    const mine = ++latest;
    if (!q) return fill(results, el("p.waiting", "Ask in your own words, or give a name from the code."));
    fill(results, waiting("Searching…"));
    try {
      const found = await request("GET", withQuery("v1/search", { q, project, limit: RESULTS }));
      if (mine !== latest) return;
      fill(results, drawResults(found));
      announce(counted(found.results.length, "result"));
    } catch (failure) {
      if (mine === latest) fill(results, failed(failure, search));
    }
  }

  offer(keptReply("v1/projects")?.reply ?? { projects: [] });
  getAndKeep("v1/projects").then(offer, () => {});
  const form = el("form.search", { role: "search", onsubmit: submit },
    el("div.entry", field, el("button.primary", { "aria-label": "Search" }, symbol("search"))),
    scope,
  );
  return { title: "Search", parts: [titleBar("Search"), form, results], ready: search(), lasts: true };
}

function drawResults({ results, coverage, notices }) {
  return [
    el("div.panel.padded", band(coverage)),
    notices.map((text) => el("div.notice", el("p", withCommands(text)))),
    results.length ? el("ul.rows.panel", { "aria-label": "Results" }, results.map(row)) : nothing("Nothing found", "Try other words."),
  ];
}

function row(hit) {
  const headline = hit.text.slice(0, 2 * HEADLINE_CHARS).trim().replace(/\s+/g, " ");
  const isHeadline = hit.passage.text.startsWith(headline.slice(0, HEADLINE_CHARS - 1));
  const repeats = isHeadline || headline.endsWith(hit.passage.text);
  const kind = hit.drafted ? "draft" : (hit.type ?? (hit.kind === "snapshot" ? "note" : hit.kind));
  const tags = hit.tags.slice(0, TAGS).map((tag) => `#${tag}`);
  const branch = hit.branch && shortBranch(hit.branch, listedProject(hit.project?.id));
  const place = [words("strong.elided", hit.team ? `team ${hit.team}` : (hit.project?.name ?? "global")), branch];
  return el("li", el("a.row", { href: !hit.team && addressOf("entry", { id: hit.id }) },
    el("span.line", el("span.place.small", place), el("span.aside", when(hit.at))),
    namesakeLine(hit.project),
    words(`span.clamped.${hit.drafted ? "quiet" : "lead"}`, isHeadline ? marked(hit.passage) : headline),
    !repeats && el("span.well.passage", el("span.fine.quiet.elided", hit.passage.label), words("span.clamped.small", marked(hit.passage))),
    hit.earlier.slice(0, EARLIER_VALUES).map(({ at, text }) => el("span.small.quiet.elided", `earlier, from ${day(at)}: `, el("bdi", text))),
    el("span.fine.quiet.elided", dotted(kind, hit.status === "superseded" && hit.status, hit.author, tags, hit.similar && `${figure(hit.similar)} more like it`)),
  ));
}

/** The server counts code points, where a string's index counts UTF-16 units. */
function marked({ text, matches }) {
  const points = [...text];
  let done = 0;
  const take = (end) => points.slice(done, (done = Math.max(done, end))).join("");
  return [matches.map(([start, end]) => [take(start), el("mark", take(end))]), take(points.length)];
}
