// Numbers and times in the words that the desktop uses (model/text.py and model/timeline.py).

export const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const SHORT_ID_CHARS = 8;
const OCCASIONS = new Map(Object.entries({
  manual: "on request",
  focus: "on leaving",
  idle: "on going idle",
  lock: "on locking",
  sleep: "before sleep",
  commit: "on a commit",
  branch: "on leaving the branch",
  checkout: "on checking out",
  rebase: "on a rebase",
  calendar: "before a meeting",
  end_of_day: "at the end of the day",
  moved: "note moved here",
  quit: "on quitting",
  recover: "before a recover",
  import: "imported",
  remote: "sent from elsewhere",
}));

export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun, plural = `${noun}s`) => `${figure(number)} ${number === 1 ? noun : plural}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const secondsSince = (time) => (Date.now() - new Date(time)) / 1000;
export const branchLabel = ({ branch, branch_label }) => branch_label ?? branch ?? "detached HEAD";
export const momentLabel = (moment) => (moment.retired ? "Done: " : "") + (moment.summary || "Snapshot");
export const outcome = (command) => (command.status ? `exit status ${command.status}` : "ok");

/** `25 min`, `1 h 12 min`, `3 days`. */
export function duration(seconds) {
  if (seconds >= 2 * DAY) return counted(Math.floor(seconds / DAY), "day");
  const [hours, minutes] = [Math.floor(seconds / HOUR), Math.floor((seconds % HOUR) / MINUTE)];
  if (!hours) return `${minutes} min`;
  return minutes && hours < 10 ? `${hours} h ${minutes} min` : `${hours} h`;
}

export function ago(time) {
  const seconds = secondsSince(time);
  const [unit, name] = [[DAY, "d"], [HOUR, "h"], [MINUTE, "min"]].find(([each]) => seconds >= each) ?? [];
  return unit ? `${Math.floor(seconds / unit)} ${name} ago` : "just now";
}

export function day(time) {
  return new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });
}

/** `3 h ago`, or the date once that says more. */
export function when(time) {
  const seconds = secondsSince(time);
  return seconds > -HOUR && seconds < 7 * DAY ? ago(time) : day(time);
}

export function clockTime(time) {
  return new Date(time).toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });
}

export function dayName(time) {
  const [date, today] = [new Date(time), new Date()];
  const daysBack = Math.round((today.setHours(12, 0, 0, 0) - date.setHours(12, 0, 0, 0)) / 1000 / DAY);
  const year = date.getFullYear() === today.getFullYear() ? undefined : "numeric";
  const inFull = date.toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long", year });
  return ["Today", "Yesterday"][daysBack] ?? inFull;
}

export function occasion({ trigger, attended }) {
  return (OCCASIONS.get(trigger) ?? trigger) + (attended ? "" : ", while you were away");
}

/** What tells a project from others of its name: its folder, or the id that commands take. Empty if it has none. */
export function distinction({ id, name, folders }, projects) {
  if (!projects.some((other) => other.name === name && other.id !== id)) return "";
  return folders[0] ?? `no checkout · ${id.slice(-SHORT_ID_CHARS)}`;
}

/** `refresh() → validate()`. A single step would only repeat the first file. */
export function trailLabel(trail) {
  return trail.length > 1 ? trail.map((step) => step.symbol ?? step.path.split("/").pop()).join(" → ") : "";
}
