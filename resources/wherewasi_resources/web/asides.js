// The asides under a note, each with a way to tick it off.

import { request } from "./api.js";
import { el, fill, words } from "./dom.js";
import { button, complaint } from "./frame.js";

/** `onTicked` is null where the card cannot be changed. A card kept from an older release has no asides. */
export function asidesList({ asides = [], aside_ids: ids }, onTicked) {
  const row = (text, index) => {
    const trouble = el("div");
    const tick = onTicked && button(".link", "Tick off", (event) => tickOff(event.currentTarget, ids[index], trouble));
    if (tick) tick.setAttribute("aria-label", `Tick off: ${text}`);
    return el("li.item", el("span.sign", { "aria-hidden": "true" }, "+"), el("div", words("p", text), trouble), tick);
  };

  async function tickOff(control, id, trouble) {
    control.disabled = true;
    fill(trouble);
    try {
      await request("POST", `v1/asides/${encodeURIComponent(id)}/done`);
      onTicked();
    } catch (failure) {
      fill(trouble, complaint(failure));
      control.disabled = false;
    }
  }

  return asides.length > 0 && el("ul.items.asides", { "aria-label": "Asides" }, asides.map(row));
}
