// The list of notes that are only on this phone: those that wait to be sent, and those half typed.

import { addressOf } from "./addresses.js";
import { dotted, el, fill, words } from "./dom.js";
import { button } from "./frame.js";
import { drafts, dropDraft, keepDraft, outbox, pairing } from "./keeping.js";
import { listedProject } from "./namesakes.js";
import { failureOf, isRefusal, isSending, putBack, takeOut } from "./outbox.js";

const READ_ONLY = "This phone may only read. To send these, pair it again with the right to jot.";

/** `[project, branch]` by name, as last listed or else as the note remembers them. */
export function placeOf({ project, branch, place = [] }) {
  const listed = listedProject(project);
  const name = listed?.kbs.find((each) => each.kb_id === branch)?.kb;
  return name ? [listed.name, name] : place;
}

export function unsentPanel() {
  const element = el("section.panel.listing.unsent", { "aria-label": "Not sent yet" });
  /** Each way to bring back a discarded note, the last one last. */
  const undos = [];

  function row(note, discard, restore) {
    const [place, failure] = [placeOf(note), failureOf(note)];
    const onDiscard = () => {
      discard(note);
      undos.push(() => restore(note));
      redraw();
    };
    return el("li",
      el("a.row", { href: addressOf("card", { project: note.project, branch: note.branch }) },
        el("span.small.quiet", place.length ? dotted(place) : "A branch that this phone has not listed"),
        words("span.prose", note.text),
        failure && isRefusal(failure) && el("span.small.bad", failure.message),
      ),
      isSending(note) ? el("span.aside", "sending…") : button(".link", "Discard", onDiscard),
    );
  }

  function undo() {
    undos.pop()();
    redraw();
  }

  /** The button that was pressed has gone, and the focus with it. */
  function redraw() {
    draw();
    element.querySelector("h2").focus({ preventScroll: true });
  }

  function draw() {
    const rows = [
      ...outbox().map((note) => row(note, takeOut, putBack)),
      ...drafts().map((note) => row(note, dropDraft, keepDraft)),
    ];
    const discarded = undos.length > 0 && el("li", el("p.row.quiet", "Discarded"), button(".link", "Undo", undo));
    element.hidden = !rows.length && !discarded;
    fill(element,
      el("h2", { tabindex: -1 }, "Not sent yet"),
      pairing()?.read_only && rows.length > 0 && el("p.small.quiet", READ_ONLY),
      el("ul.rows", rows, discarded),
    );
  }

  draw();
  return { element, draw };
}
