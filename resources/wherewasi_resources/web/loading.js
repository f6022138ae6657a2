// A part of a view that shows one reply, or the kept copy with its age while the machine does not answer.

import { getAndKeep, machineName } from "./api.js";
import { el, fill } from "./dom.js";
import { button, failed, waiting } from "./frame.js";
import { keptReply } from "./keeping.js";
import { sendWaiting } from "./outbox.js";
import { MINUTE, ago, clockTime, day, secondsSince } from "./wording.js";

// A sleeping machine refuses nothing: it is only silent.
const SILENCE_MS = 1500;

/** `draw(reply, isFresh)` gives the content. Each try at the machine also sends the notes that wait. */
export function loader(path, draw) {
  const [notice, content] = [el("div", { role: "status" }), el("div.stack", waiting())];
  const element = el("div", notice, content);
  let latest = 0;
  let freshAt = 0;
  let copyAt = null;

  function showCopy(headline) {
    const kept = keptReply(path);
    if (!kept) return false;
    if (copyAt !== kept.at) fill(content, draw(kept.reply, false));
    copyAt = kept.at;
    const age = `This copy was saved ${ago(kept.at)}, on ${day(kept.at)} at ${clockTime(kept.at)}.`;
    fill(notice, el("div.notice", el("p", el("strong", headline), " ", age), button(".link", "Retry", load)));
    return true;
  }

  async function load() {
    const mine = ++latest;
    sendWaiting();
    element.setAttribute("aria-busy", "true");
    const silence = setTimeout(() => mine === latest && showCopy(`Waiting for ${machineName()}.`), SILENCE_MS);
    const { reply, failure } = await getAndKeep(path).then((reply) => ({ reply }), (failure) => ({ failure }));
    clearTimeout(silence);
    if (mine !== latest) return;
    element.removeAttribute("aria-busy");
    freshAt = failure ? 0 : Date.now();
    if (failure?.unreachable && showCopy(`Offline: cannot reach ${machineName()}.`)) return;
    copyAt = null;
    fill(notice);
    fill(content, failure ? failed(failure, load) : draw(reply, true));
  }

  return { element, load, wake: () => secondsSince(freshAt) > MINUTE && load() };
}
