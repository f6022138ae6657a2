// Snapshots from every repository, by day, a page at a time.

import { addressOf, amendAddress } from "./addresses.js";
import { request, withQuery } from "./api.js";
import { shortBranch } from "./branch-names.js";
import { dotted, el, fill, words } from "./dom.js";
import { button, complaint, nothing, symbolButton, titleBar } from "./frame.js";
import { loader } from "./loading.js";
import { listedProject, namesakeLine } from "./namesakes.js";
import { branchLabel, clockTime, dayName, momentLabel, occasion } from "./wording.js";

const PAGE = 30;

export function activityView(parameters) {
  const body = el("div");
  let firstPage, isPaged;

  function choose(notes) {
    const path = (before) => withQuery("v1/activity", { limit: PAGE, notes, before });
    isPaged = false;
    firstPage = loader(path(), (page) => (page.activity.length ? timeline(page, fetchPage) : empty(notes)));
    const fetchPage = (before) => {
      isPaged = true;
      return request("GET", path(before));
    };
    fill(body, firstPage.element);
    return firstPage.load();
  }

  const choice = (label, notes) => {
    const onchange = () => {
      amendAddress("activity", { notes });
      choose(notes);
    };
    const checked = notes === Boolean(parameters.notes);
    return el("label", el("input", { type: "radio", name: "shown", checked, onchange }), el("span", label));
  };
  const parts = [
    titleBar("Activity", symbolButton("refresh", "Refresh", () => firstPage.load())),
    el("div.choices", { role: "radiogroup", "aria-label": "Show" }, choice("Everything", false), choice("Notes", true)),
    body,
  ];
  // Someone who has read far back must not be thrown to the top.
  const wake = () => isPaged || firstPage.wake();
  return { title: "Activity", parts, ready: choose(Boolean(parameters.notes)), wake, lasts: true };
}

function empty(notes) {
  if (notes) return nothing("No notes yet", "Open a branch under Projects, and jot one.");
  return nothing("No activity yet", "In a repository on your computer, run `wherewasi capture`.");
}

function timeline(first, fetchPage) {
  const [days, trouble] = [el("div.stack"), el("div")];
  const older = button(".plain", "Show older", showOlder);
  let heading, list, before;

  function add(page) {
    before = page.next_before;
    older.hidden = before === null;
    return page.activity.map((moment) => {
      if (heading !== dayName(moment.at)) {
        [heading, list] = [dayName(moment.at), el("ul.rows.panel")];
        days.append(el("section", el("h2.caption.over", heading), list));
      }
      return list.appendChild(row(moment));
    });
  }

  async function showOlder() {
    older.disabled = true;
    fill(trouble);
    try {
      add(await fetchPage(before))[0]?.firstChild.focus({ preventScroll: true });
    } catch (failure) {
      fill(trouble, complaint(failure));
    }
    older.disabled = false;
  }

  add(first);
  return [days, trouble, older];
}

function row(moment) {
  const project = listedProject(moment.project.id);
  // Only the list of projects has a label for detached work.
  const branch = moment.branch ?? project?.kbs.find((each) => each.kb_id === moment.branch_id)?.kb ?? branchLabel(moment);
  const place = [words("strong.elided", moment.project.name), shortBranch(branch, project)];
  return el("li", el("a.row", { href: addressOf("entry", { id: moment.id }) },
    el("span.line", el("span.place.small", place), el("span.aside", clockTime(moment.at))),
    namesakeLine(moment.project),
    words(`span.clamped.${moment.hypothesis && !moment.retired ? "lead" : "quiet"}`, momentLabel(moment)),
    el("span.fine.quiet", dotted(moment.hypothesis ? "Note" : "Snapshot", occasion(moment))),
  ));
}
