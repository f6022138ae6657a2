// The coverage band: a meter, its name and its reasons.

import { el, words } from "./dom.js";
import { capitalised } from "./wording.js";

const SEGMENTS = 5;
const BANDS = { rich: [SEGMENTS, "good"], sparse: [3, "caution"], gap: [1, "bad"] };

export function band(coverage) {
  const [filled, tone] = BANDS[coverage.band];
  return drawBand(filled, tone, capitalised(coverage.band), coverage.reasons);
}

/** For a kept card, whose own band was true only when it was fetched. */
export const uncheckedBand = () => drawBand(0, "quiet", "Not checked", ["this copy may be out of date"]);

function drawBand(filled, tone, name, reasons) {
  const segments = Array.from({ length: SEGMENTS }, (_, index) => el(index < filled ? "i.filled" : "i"));
  return el("div.band", { role: "group", "aria-label": "Coverage" },
    el(`span.verdict.${tone}`, el("span.meter", { "aria-hidden": "true" }, segments), el("strong", name)),
    el("ul.small.quiet", reasons.map((reason) => words("li", reason))),
  );
}
