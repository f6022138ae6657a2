// The box for a thought. What is typed is kept on the phone, and Save moves it to the outbox.

import { el, fill, words } from "./dom.js";
import { button, complaint } from "./frame.js";
import { draft, dropDraft, isOutboxKept, keepDraft } from "./keeping.js";
import { failureOf, isRefusal, isSending, post, takeOut, waitingOn } from "./outbox.js";
import { placeOf } from "./unsent.js";
import { branchLabel } from "./wording.js";

const ARROW = /(^|\s)(->|→)(\s|$)/;
const ASIDE = /^\s*\+(\s|$)/;
const NO_ROOM = "This browser has no room to keep the note.";

export function jotBox(project, branch) {
  let note = draft({ project, branch }) ?? { project, branch, text: "" };
  /** What the card above the box has shown, in the server's terms. */
  let shown;

  const field = el("textarea", {
    rows: 1,
    dir: "auto",
    enterkeyhint: "send",
    placeholder: "What were you thinking?",
    "aria-label": "What were you thinking?",
    "aria-describedby": "jot-form",
    oninput: edited,
    onkeydown: (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event),
  });
  const save = el("button.primary", "Save");
  const arrow = button(".link", "Add a next step", addArrow);
  const report = el("div", { role: "status" });
  const waiting = el("ul", { "aria-label": "Waiting to be sent" });
  const element = el("form.jot", { "aria-label": "Jot a thought", onsubmit: submit },
    report,
    waiting,
    el("div.entry", el("div.growing", field), save),
    el("div.line.tips", el("span.fine.quiet.code", { id: "jot-form" }, "hypothesis -> next step, or + aside"), arrow),
  );

  /** `remark` stands in for the word on the notes that wait. */
  function draw(remark) {
    // The style sheet sizes the field by an unseen copy of its text.
    field.parentNode.dataset.text = field.value;
    save.disabled = !field.value.trim();
    arrow.hidden = ARROW.test(field.value) || ASIDE.test(field.value);
    const notes = waitingOn(note);
    // If the tips came and went with the focus, Edit would move from under the finger.
    element.classList.toggle("in-use", Boolean(field.value || notes.length));
    fill(waiting, notes.map(waitingRow));
    waiting.hidden = !notes.length;
    const status = remark || progress(notes);
    // A screen reader would say it again at every key.
    if (status?.textContent !== report.textContent) fill(report, status);
  }

  function waitingRow(unsent) {
    const canEdit = !isSending(unsent) && !field.value.trim();
    return el("li.line", words("span.small.clamped", unsent.text), canEdit && button(".link", "Edit", () => edit(unsent)));
  }

  /** Gives whether the browser had room for it. */
  function keep(changes) {
    note = { ...note, place: placeOf(note), ...changes };
    if (note.text.trim()) return keepDraft(note);
    dropDraft(note);
    return true;
  }

  function edited() {
    const isKept = keep({ text: field.value });
    draw(!isKept && el("p.small.caution", `${NO_ROOM} Save it before you leave.`));
  }

  function addArrow() {
    field.value = `${field.value.trimEnd()} -> `.trimStart();
    field.focus();
    edited();
  }

  function submit(event) {
    event.preventDefault();
    const text = field.value.trim();
    if (!text) return;
    const request_id = note.sent?.text === text ? note.sent.request_id : undefined;
    field.value = "";
    keep({ text: "", sent: null });
    post({ project, branch, place: note.place, text, request_id, shown });
    draw();
  }

  function takeBack(unsent) {
    takeOut(unsent);
    field.value = unsent.text;
    return keep({ text: unsent.text, sent: { text: unsent.text, request_id: unsent.request_id } });
  }

  function edit(unsent) {
    takeBack(unsent);
    field.focus();
    edited();
  }

  function onOutbox({ note: sent, saved, failure }) {
    if (failure && isRefusal(failure) && !field.value.trim()) draw(notSent(failure, takeBack(sent)));
    else if (saved && !waitingOn(note).length) draw(el("p.small.good", saved.latest ? "✓ Saved" : "✓ Saved, under a newer note"));
    else draw();
  }

  function typeUnder(card) {
    shown = card.shown;
    const place = [card.project.name, branchLabel(card)];
    // Another tab may have typed on since this box was last used.
    const stored = draft(note);
    if (stored) keepDraft({ ...stored, place });
    note = { ...note, place };
  }

  field.value = note.text;
  draw(note.text && el("p.small.caution", "Not sent yet"));
  return { element, typeUnder, onOutbox };
}

function progress(notes) {
  if (!notes.length) return null;
  if (notes.some(isSending)) return el("p.small.quiet", "Saving…");
  const failure = notes.map(failureOf).find(Boolean);
  return failure ? notSent(failure, isOutboxKept()) : el("p.small.caution", "Not sent yet");
}

function notSent(failure, isKept) {
  const hint = [!failure.unreachable && failure.hint, isKept ? "The note is kept on this phone." : NO_ROOM];
  return complaint({ message: `Not sent. ${failure.message}`, hint: hint.filter(Boolean).join(" ") });
}
