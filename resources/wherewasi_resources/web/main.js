// Chooses the view for the address, and keeps the place in those that Back returns to.

import { activityView } from "./activity.js";
import { addressOf, currentAddress } from "./addresses.js";
import { cardView } from "./card.js";
import { deviceView } from "./device.js";
import { announce, fill } from "./dom.js";
import { entryView } from "./entry.js";
import { tabs } from "./frame.js";
import { pairing } from "./keeping.js";
import { sendWaiting } from "./outbox.js";
import { codeIn, pairingView } from "./pairing.js";
import { projectsView } from "./projects.js";
import { searchView } from "./search.js";

// A view is `{title, parts}`, and may have: `dock`, in place of the tabs; `ready`, a promise of its first
// content; `wake`, for when the phone is picked up again; `onOutbox`, for news of unsent notes;
// and `lasts`, if Back should find it as it was left.
const VIEWS = new Map(Object.entries({
  projects: projectsView,
  activity: activityView,
  search: searchView,
  device: deviceView,
  card: cardView,
  entry: entryView,
}));

const [main, dock] = [document.querySelector("main"), document.getElementById("dock")];
/** What was on screen at each depth of the history. */
const visits = new Map();
let current = null;

function route() {
  const code = location.hash.startsWith("#pair=") && codeIn(location.hash);
  if (current) Object.assign(current, { scroll: scrollY, link: document.activeElement?.getAttribute("href") });
  const isNew = !history.state;
  const depth = history.state?.depth ?? (current ? current.depth + 1 : 0);
  history.replaceState({ depth }, "", code ? addressOf("projects") : location.href);
  if (code || !pairing()) return askToPair({ code });

  const { view: wanted, parameters } = currentAddress();
  const name = VIEWS.has(wanted) ? wanted : "projects";
  const earlier = isNew ? null : visits.get(depth);
  const view = earlier?.view.lasts ? earlier.view : VIEWS.get(name)(parameters, restart);
  visits.set(depth, show(view, view.dock ?? tabs(name)));
  if (earlier) returnTo(earlier);
}

function show(view, foot) {
  current = { view, depth: history.state.depth };
  document.title = `${view.title} · Where was I?`;
  fill(main, view.parts);
  fill(dock, foot);
  announce("");
  scrollTo(0, 0);
  (main.querySelector("[data-first]") ?? main.querySelector("h1")).focus({ preventScroll: true });
  return current;
}

async function returnTo({ scroll, link }) {
  const visit = current;
  await visit.view.ready;
  if (visit !== current) return;
  scrollTo(0, scroll);
  if (document.activeElement.matches("textarea")) return;
  [...main.querySelectorAll("a")].find((each) => each.getAttribute("href") === link)?.focus({ preventScroll: true });
}

function askToPair(circumstances) {
  visits.clear();
  show(pairingView(circumstances, restart), null);
}

function wake() {
  sendWaiting();
  current.view.wake?.();
}

/** After pairing or unpairing. */
function restart() {
  visits.clear();
  history.replaceState(history.state, "", addressOf("projects"));
  route();
}

/** Browsers offer service workers only under a certificate that they trust. The page works without one. */
function keepPageForOffline() {
  const rules = { createScriptURL: () => "worker.js" };
  const policy = window.trustedTypes?.createPolicy("worker", rules) ?? rules;
  navigator.serviceWorker?.register(policy.createScriptURL("")).catch(() => {});
}

history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("revoked", () => askToPair({ wasRevoked: true }));
addEventListener("outbox", ({ detail }) => current.view.onOutbox?.(detail));
addEventListener("online", wake);
document.addEventListener("visibilitychange", () => document.hidden || wake());
route();
keepPageForOffline();
