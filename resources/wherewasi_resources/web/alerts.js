// What is so now and needs the user: conflicts, missing work, failures and teammates' blockers.

import { request } from "./api.js";
import { el, fill, words } from "./dom.js";
import { button, complaint } from "./frame.js";

const SIGNS = { stashed: "stash", discarded: "loss", failure: "loss" };

/** `onAcknowledged` is null where a blocker cannot be put away. The other actions need the computer. */
export function alertsPanel({ alerts = [] }, onAcknowledged) {
  const row = (alert, index) => {
    const isHere = alert.kind === "blocker" && onAcknowledged;
    const trouble = el("div");
    // Several conflicts share one command, which stands under the last.
    const hasCommand = !isHere && alert.command && alert.command !== alerts[index + 1]?.command;
    return el("li.item",
      el(`span.sign.${SIGNS[alert.kind] ?? "alert"}`, { "aria-hidden": "true" }),
      el("div",
        words("p", alert.text),
        alert.detail && words("p.small.quiet.code", alert.detail),
        hasCommand && el("p.small.quiet", `${alert.action}: `, el("code", alert.command)),
        trouble,
      ),
      isHere && button(".link", alert.action, (event) => acknowledge(event.currentTarget, alert, trouble)),
    );
  };

  async function acknowledge(control, { subject }, trouble) {
    control.disabled = true;
    fill(trouble);
    try {
      await request("POST", `v1/checkpoints/${encodeURIComponent(subject)}/acknowledge`);
      onAcknowledged();
    } catch (failure) {
      fill(trouble, complaint(failure));
      control.disabled = false;
    }
  }

  return alerts.length > 0 && el("ul.items.alerts", { "aria-label": "Needs you" }, alerts.map(row));
}
