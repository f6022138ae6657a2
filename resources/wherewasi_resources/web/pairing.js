// Trading a pairing link's code for this phone's own token.

import { Failure, requestAs } from "./api.js";
import { announce, el, fill } from "./dom.js";
import { button, complaint, withCommands } from "./frame.js";
import { canKeep, forgetJournal, keepPairing, pairing } from "./keeping.js";

const NAME_CHARS = 40;
const NOT_A_LINK = new Failure("That is not a pairing link.", "Paste the whole link that `wherewasi pair` prints.");
const SPENT = new Failure("That link has expired, or was used already.", "Run `wherewasi pair` for a new one.");
const NO_STORAGE = new Failure("This browser lets the page keep nothing.", "Allow site data for this address, and reload.");

export const codeIn = (link) => link.trim().match(/#pair=([\w.~-]+)$/)?.[1];

const likelyName = () => navigator.userAgent.match(/iPhone|iPad|Android/)?.[0] ?? "Phone";

/** A scanned code waits for a tap, since it works once and may be meant for the home screen's app. */
export function pairingView({ code, wasRevoked }, onDone) {
  const link = el("input", { type: "text", inputmode: "url", autocapitalize: "none", autocomplete: "off", spellcheck: "false", placeholder: "https://…/#pair=…" });
  const name = el("input", { type: "text", dir: "auto", value: likelyName(), maxlength: NAME_CHARS, autocomplete: "off" });
  const [submit, trouble] = [el("button.primary", "Pair"), el("div")];
  const linkField = el("label.field", { hidden: Boolean(code) }, "Pairing link", link);
  const lead = el("p.quiet", withCommands(code
    ? "This phone will get its own key to the journal on your computer."
    : "On your computer, choose “Pair a phone…” in Settings, under Devices, or run `wherewasi pair`. Scan the code, or paste its link here."));
  const handOver = code && navigator.standalone === false && homeScreenAdvice(code);

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    fill(trouble);
    try {
      await pair(code || codeIn(link.value), name.value.trim() || likelyName());
      onDone();
    } catch (failure) {
      fill(trouble, complaint(failure));
      if (failure === SPENT) [code, linkField.hidden] = [null, false];
    }
    submit.disabled = false;
  }

  const parts = el("div.welcome",
    el("img", { src: "icon-192.png", alt: "", width: 84, height: 84 }),
    el("h1", { tabindex: -1 }, "Pair this phone"),
    lead,
    wasRevoked && el("div.notice", { role: "alert" },
      el("p", el("strong", "This phone’s access has ended."), " The cards that it kept are erased.")),
    el("form.panel.padded.stack", { onsubmit },
      linkField,
      el("label.field", "Name of this phone", name),
      trouble,
      submit,
      pairing() && button(".plain", "Keep the present pairing", onDone),
    ),
    handOver,
  );
  return { title: "Pair this phone", parts };
}

/** Only on iOS, whose home-screen apps do not share the browser's storage. */
function homeScreenAdvice(code) {
  const address = `${location.origin}${location.pathname}#pair=${code}`;
  const shown = el("input", { type: "text", readonly: true, value: address, "aria-label": "The link to copy" });
  const copy = button(".plain", "Copy the link", () => {
    shown.select();
    navigator.clipboard?.writeText(address).then(() => announce((copy.textContent = "Copied")), () => {});
  });
  return el("div.panel.padded.stack",
    el("p.small.quiet", "To use it from the Home Screen, do not pair here. Copy the link, choose Share and Add to Home Screen, and paste it there."),
    shown,
    copy,
  );
}

async function pair(code, name) {
  if (!code) throw NOT_A_LINK;
  if (!canKeep) throw NO_STORAGE;
  const { token } = await requestAs(code, "POST", "v1/access", { name }).catch((failure) => {
    throw failure.status === 401 ? SPENT : failure;
  });
  // The code is spent, so the token is kept even if this fails. "This phone" asks again.
  const access = await requestAs(token, "GET", "v1/access").catch(() => ({ name }));
  const former = pairing();
  forgetJournal();
  if (!keepPairing({ ...access, token })) throw NO_STORAGE;
  if (former) await requestAs(former.token, "DELETE", "v1/access").catch(() => {});
}
