// All that the phone keeps: its token, the last replies, and notes that are not sent yet.

const PAIRING = "wherewasi pairing";
const REPLY = "wherewasi reply ";
const DRAFT = "wherewasi draft ";
const OUTBOX = "wherewasi outbox";
const KEPT_CARDS = 20;

/** Undefined where the browser is set to keep nothing. */
const storage = (() => {
  try {
    return window.localStorage ?? undefined;
  } catch {
    return undefined;
  }
})();

function read(key) {
  try {
    return JSON.parse(storage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    storage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const keysOf = (prefix) => Object.keys(storage ?? {}).filter((key) => key.startsWith(prefix));
const remove = (keys) => keys.forEach((key) => storage?.removeItem(key));

/** Replies can be fetched again, so they give way when there is no room. */
function writePrecious(key, value) {
  if (write(key, value)) return true;
  remove(keysOf(REPLY));
  return write(key, value);
}

export const canKeep = Boolean(storage);

/** `{token, name, read_only, machine}`, or null. */
export const pairing = () => read(PAIRING);
export const keepPairing = (value) => writePrecious(PAIRING, value);

/** `{at, reply}`, or null. */
export const keptReply = (path) => read(REPLY + path);
export const dropReply = (path) => remove([REPLY + path]);
export const keptCards = () => keysOf(`${REPLY}v1/card?`);

export function keepReply(path, reply) {
  write(REPLY + path, { at: Date.now(), reply });
  const dated = keptCards().map((key) => [key, read(key)?.at ?? 0]);
  remove(dated.sort((a, b) => b[1] - a[1]).slice(KEPT_CARDS).map(([key]) => key));
}

/** Drops every card but these. */
export const keepOnlyCards = (paths) => remove(keptCards().filter((key) => !paths.includes(key.slice(REPLY.length))));

const draftKey = ({ project, branch }) => `${DRAFT}${project} ${branch}`;

/** What is in a branch's box: `{project, branch, place, text, sent}`, or null. */
export const draft = (where) => read(draftKey(where));
export const drafts = () => keysOf(DRAFT).map(read).filter(Boolean);
export const keepDraft = (value) => writePrecious(draftKey(value), value);
export const dropDraft = (where) => remove([draftKey(where)]);

/** Holds the outbox for as long as the page is open, when the browser has no room for it. */
let unkeptOutbox = null;

/** The notes that were saved and not yet acknowledged, the oldest first. */
export const outbox = () => unkeptOutbox ?? read(OUTBOX) ?? [];
export const isOutboxKept = () => !unkeptOutbox;
export const unsentCount = () => drafts().length + outbox().length;

export function keepOutbox(notes) {
  unkeptOutbox = null;
  if (!notes.length) remove([OUTBOX]);
  else if (!writePrecious(OUTBOX, notes)) unkeptOutbox = notes;
}

/** Unsent notes stay: they exist nowhere else. */
export const forgetJournal = () => remove([PAIRING, ...keysOf(REPLY)]);

export function forgetAll() {
  keepOutbox([]);
  remove(keysOf("wherewasi "));
}
