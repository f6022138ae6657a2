// What this phone may do and what it keeps, and unpairing it.

import { request, requestAs } from "./api.js";
import { el, fill } from "./dom.js";
import { button, complaint, titleBar } from "./frame.js";
import { forgetAll, keepPairing, keptCards, pairing, unsentCount } from "./keeping.js";
import { counted } from "./wording.js";

export function deviceView(_, onUnpaired) {
  const { token } = pairing();
  const facts = el("dl.facts");
  const draw = () => fill(facts, particulars().map(([label, value]) => [el("dt", label), el("dd", el("bdi", value))]));
  const update = (access) => pairing()?.token === token && keepPairing({ ...access, token }) && draw();
  draw();
  request("GET", "v1/access").then(update, () => {});
  const panels = el("div.stack", el("div.panel.padded", facts), unpairing(token, onUnpaired));
  return { title: "This phone", parts: [titleBar("This phone"), panels] };
}

function particulars() {
  const { name, machine, read_only } = pairing();
  const offline = navigator.serviceWorker?.controller
    ? "Opens without a connection"
    : "Needs a connection to open. Offline use takes a certificate that this browser trusts";
  return [
    ["Name", name],
    ["Paired with", machine ?? location.host],
    ["Access", read_only ? "Read only" : "Read, and add notes"],
    ["Kept here", `${counted(keptCards().length, "card")}, ${counted(unsentCount(), "unsent note")}`],
    ["Offline", offline],
  ];
}

function unpairing(token, onUnpaired) {
  const panel = el("div.panel.padded.stack");

  function offer() {
    const explanation = "Unpairing ends this phone’s access and erases what it keeps. The journal stays as it is.";
    fill(panel, el("p.small.quiet", explanation), button(".plain.bad", "Unpair…", ask));
  }

  function choose(message, label, action) {
    const cancel = button(".plain", "Cancel", () => {
      offer();
      panel.querySelector("button").focus();
    });
    fill(panel, message, button(".primary.grave", label, action), cancel);
    cancel.focus();
  }

  function ask() {
    const unsent = unsentCount();
    const question = el("p", { role: "alert" }, el("strong", "Unpair this phone?"), unsent > 0 && ` ${counted(unsent, "unsent note")} will be lost.`);
    choose(question, "Unpair", revoke);
  }

  async function revoke({ currentTarget }) {
    currentTarget.disabled = true;
    try {
      await requestAs(token, "DELETE", "v1/access");
    } catch (failure) {
      const hint = "You can still erase everything here. The token then works until you revoke it on your computer.";
      if (failure.status !== 401) return choose(complaint({ message: failure.message, hint }), "Erase from this phone", erase);
    }
    erase();
  }

  function erase() {
    forgetAll();
    onUnpaired();
  }

  offer();
  return panel;
}
