// Notes that were saved on the phone, from then until the server has acknowledged them.
// An `outbox` event tells of each: `{note}` as it leaves, and then with `saved` or `failure`.

import { request } from "./api.js";
import { keepOutbox, outbox, pairing } from "./keeping.js";

// The most that the server takes.
const OLDEST_SECONDS = 365 * 24 * 3600;
// These are about the note or its branch. Any other failure would stop the notes behind it too.
const REFUSALS = [400, 404, 413, 422];

/** Why each note's last try failed, by its request's id. */
const failures = new Map();
let sendingId = null;
let rounds = Promise.resolve();
let isRoundWaiting = false;

// `crypto.randomUUID` is missing on plain HTTP, as a tailnet may use.
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const tell = (detail) => dispatchEvent(new CustomEvent("outbox", { detail }));

export const isRefusal = (failure) => REFUSALS.includes(failure.status);
export const isSending = (note) => note.request_id === sendingId;
export const failureOf = (note) => failures.get(note.request_id);
export const waitingOn = ({ project, branch }) => outbox().filter((each) => each.project === project && each.branch === branch);
export const takeOut = ({ request_id }) => keepOutbox(outbox().filter((each) => each.request_id !== request_id));
export const putBack = (note) => keepOutbox([...outbox(), note].sort((a, b) => a.typed_at - b.typed_at));

/**
 * Takes `{project, branch, place, text, shown}`, with the `request_id` of an earlier try if there was one.
 * A reply can be lost after the note has arrived, so the same words always go under the same id.
 */
export function post(note) {
  if (waitingOn(note).at(-1)?.text !== note.text) {
    keepOutbox([...outbox(), { ...note, request_id: note.request_id ?? randomId(), typed_at: Date.now() }]);
  }
  sendWaiting();
}

/** One at a time and in order, so that two notes on one branch cannot pass each other. */
export function sendWaiting() {
  if (isRoundWaiting) return;
  isRoundWaiting = true;
  rounds = rounds.then(sendRound).catch(reportError);
}

async function sendRound() {
  isRoundWaiting = false;
  for (const id of outbox().map((each) => each.request_id)) {
    const note = outbox().find((each) => each.request_id === id);
    if (!pairing() || pairing().read_only) return;
    const failure = note && (await send(note));
    if (failure && !isRefusal(failure)) return;
  }
}

/** Gives the failure, if there is one. */
async function send(note) {
  const { project, branch, text, request_id, shown } = note;
  const startedAt = Date.now();
  sendingId = request_id;
  tell({ note });
  const { saved, failure } = await request("POST", "v1/notes", { project, branch, text, request_id, shown, age: ageOf(note) })
    .then((saved) => ({ saved }), (failure) => ({ failure }));
  sendingId = null;
  if (failure) {
    failures.set(request_id, failure);
  } else {
    failures.delete(request_id);
    takeOut(note);
    keepBehind(note, Date.now() - startedAt);
  }
  tell({ note, saved, failure });
  return failure;
}

/** An age is right even on a wrong clock. If the clock was set back, the server goes by the time of the note's card. */
function ageOf({ typed_at, shown }) {
  const seconds = (Date.now() - typed_at) / 1000;
  if (seconds < 0) return shown ? OLDEST_SECONDS : 0;
  return Math.min(seconds, OLDEST_SECONDS);
}

/** The server dates a note late by its time on the way, so the next on its branch must not count as earlier. */
function keepBehind(sent, travelMs) {
  const earliest = Math.min(sent.typed_at + travelMs, Date.now());
  const follows = (note) => note.project === sent.project && note.branch === sent.branch && note.typed_at < earliest;
  keepOutbox(outbox().map((note) => (follows(note) ? { ...note, typed_at: earliest } : note)));
}
