// A branch's name, whole or cut in the middle, so that two long ones never look alike.

import { el, words } from "./dom.js";

// What is left of a name on the narrowest phone.
const HEAD_CHARS = 4;
const TAIL_CHARS = 10;
// The cut is measured in columns, and would reorder a name that runs from right to left.
const PLAIN = /^[ -~]*$/;

export const wholeBranch = (...name) => words("span.branch.code.quiet", name);

/** One line for a list. The name stays whole if the cut could make it look like another of the project's. */
export function shortBranch(name, project) {
  const [head, tail] = [name.slice(0, HEAD_CHARS), name.slice(-TAIL_CHARS)];
  const hasLookAlike = project?.kbs.some(({ kb }) => kb !== name && kb.startsWith(head) && kb.endsWith(tail));
  if (hasLookAlike || name.length <= HEAD_CHARS + TAIL_CHARS || !PLAIN.test(name)) return wholeBranch(name);
  // Without a label of its own, a screen reader would break the name at the cut.
  const attributes = { title: name, role: "group", "aria-label": name };
  const short = el("span.branch.short.code.quiet", attributes, el("span.elided", name.slice(0, -TAIL_CHARS)), tail);
  short.style.setProperty("--tail", TAIL_CHARS);
  return short;
}
