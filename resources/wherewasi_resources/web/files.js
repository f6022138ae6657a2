// Files with their line counts, and lines of code: the last edit, and a diff.

import { el, words } from "./dom.js";
import { button } from "./frame.js";
import { counted, duration, figure } from "./wording.js";

const LEFT_OUT = {
  secret: "not read",
  hidden: "not read",
  data: "data, not kept",
  binary: "binary",
  filtered: "filtered",
  unreadable: "unreadable",
};
const STATUSES = { untracked: "new", conflicted: "conflict" };
const MARK_TONES = { "+": "good", "-": "bad" };
const DIFF_LINES_AT_ONCE = 300;
const GLANCE_SECONDS = 5;
const LINE_CHARS = 1000;

/** A word in place of line counts, where those would say nothing. */
function remark(file) {
  if (file.count) return counted(file.count, "new file");
  const isUnchanged = ["open", "committed"].includes(file.status);
  if (isUnchanged && file.read_seconds >= GLANCE_SECONDS) return `read for ${duration(file.read_seconds)}`;
  const countsSayNothing = ["conflicted", "deleted", "committed"].includes(file.status) || !(file.added || file.removed);
  return LEFT_OUT[file.left_out] ?? (countsSayNothing && (STATUSES[file.status] ?? file.status));
}

export function fileRow(file) {
  const cut = file.path.lastIndexOf("/") + 1;
  const counts = [el("span.good", `+${figure(file.added)}`), " ", el("span.bad", `-${figure(file.removed)}`)];
  // The end of a path is the part that tells files apart, so its folders give way first.
  return el("li.line",
    el("span.path.code",
      cut > 0 && el("span.folders.elided", file.path.slice(0, cut)),
      el("span.elided", file.path.slice(cut)),
      file.line && el("span", `:${file.line}`),
    ),
    remark(file) ? el(`span.aside.${file.status === "conflicted" ? "bad" : ""}`, remark(file)) : el("span.counts.code", counts),
  );
}

export const totalsLabel = (totals) => `+${figure(totals.added)} -${figure(totals.removed)} in all`;

const codeLine = (tone, text) =>
  el(`div.${tone}`, text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS)}…` : text || " ");

function codeWell(label, lines) {
  return el("div.well.source", { role: "group", "aria-label": label, tabindex: 0 }, el("div", lines));
}

export function snippetWell(snippet) {
  const digits = Math.max(...snippet.map((line) => String(line.number).length));
  const draw = ({ number, mark, text }) =>
    codeLine(MARK_TONES[mark] ?? "quiet", `${String(number).padStart(digits)}${mark} ${text}`);
  return snippet.length > 0 && codeWell("The last edit", snippet.map(draw));
}

/** A megabyte of diff would stall a phone, so it is drawn some lines at a time. */
export function diffWells(diff) {
  const [lines, wells] = [diffLines(diff), el("div.diff")];
  const more = button(".link", "", drawMore);
  let well;

  function drawMore() {
    for (const { path, text } of lines.splice(0, DIFF_LINES_AT_ONCE)) {
      if (path) {
        well = codeWell(`Changes in ${path}`);
        wells.append(words("h3.code", path), well);
      } else {
        const tone = text.startsWith("@@") ? "hunk" : MARK_TONES[text[0]];
        well.firstChild.append(codeLine(tone ?? "quiet", text));
      }
    }
    more.textContent = `Show more (${counted(lines.length, "line")} left)`;
    more.hidden = !lines.length;
  }

  drawMore();
  return [wells, more];
}

/** Each file's header becomes one `{path}`, and each other line a `{text}`. */
function diffLines(diff) {
  return diff.replace(/\n$/, "").split(/\n(?=diff --git )/).flatMap((patch) => {
    const lines = patch.split("\n");
    const path = lines[0].match(/^diff --git .* "?b\/(.+?)"?$/)?.[1];
    const start = path ? Math.max(lines.findIndex((line) => line.startsWith("@@")), 1) : 0;
    return [{ path: path ?? "the worktree" }, ...lines.slice(start).map((text) => ({ text }))];
  });
}
