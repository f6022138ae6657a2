// A branch's resume card, with the box for a thought under it.

import { addressOf } from "./addresses.js";
import { alertsPanel } from "./alerts.js";
import { cardPath } from "./api.js";
import { asidesList } from "./asides.js";
import { band, uncheckedBand } from "./band.js";
import { wholeBranch } from "./branch-names.js";
import { agentPart, awayPart, findingsPart, recentPart, teamPart, wherePart } from "./card-parts.js";
import { el, words } from "./dom.js";
import { backBar, symbolButton } from "./frame.js";
import { jotBox } from "./jot.js";
import { pairing } from "./keeping.js";
import { loader } from "./loading.js";
import { namesakeLine } from "./namesakes.js";
import { headlineOf, labelled } from "./passages.js";
import { symbol } from "./symbols.js";
import { MINUTE, branchLabel, duration } from "./wording.js";

export function cardView({ project, branch }) {
  const { element, load, wake } = loader(cardPath(project, branch), (card, isFresh) => {
    jot?.typeUnder(card);
    return drawCard(card, isFresh, jot && isFresh ? load : null);
  });
  const jot = pairing().read_only ? null : jotBox(project, branch);
  const search = el("a.symbol", { href: addressOf("search", { project }), "aria-label": "Search this project" }, symbol("search"));
  const bar = backBar("Where was I?", search, symbolButton("refresh", "Refresh", load));

  function onOutbox(news) {
    if (news.note.project !== project || news.note.branch !== branch) return;
    jot?.onOutbox(news);
    if (news.saved) load().then(() => element.isConnected && scrollTo(0, 0));
  }

  return { title: "Card", parts: [bar, element], dock: jot?.element, ready: load(), wake, onOutbox };
}

function drawCard(card, isFresh, onChanged) {
  const parts = [wherePart, awayPart, teamPart, agentPart, findingsPart, recentPart].map((part) => part(card));
  return el("article.panel.card",
    el("div.body",
      placeLine(card, isFresh),
      headline(card),
      card.next && labelled("Next", card.next),
      asidesList(card, onChanged),
      machineLine(card),
      alertsPanel(card, onChanged),
      parts,
    ),
    el("div.foot", isFresh ? band(card.coverage) : uncheckedBand()),
  );
}

function placeLine(card, isFresh) {
  const isUnderWay = card.state && card.state !== "detached";
  const base = card.base && !card.base_is_default && card.base !== card.branch && [" → ", el("bdi", card.base)];
  return [
    el("div.line",
      el("span.place.whole", words("strong.elided", card.project.name), wholeBranch(el("bdi", branchLabel(card)), base)),
      isFresh && card.away_seconds >= MINUTE && el("span.aside", `away ${duration(card.away_seconds)}`),
    ),
    namesakeLine(card.project),
    isUnderWay && el("p.tag.caution", `${card.state} under way`),
  ];
}

function machineLine({ note_machine: machine }) {
  return machine && el("p.machine.small.quiet.elided", "Written on ", el("bdi", machine));
}

function headline({ hypothesis, drafted, draft_source: source }) {
  if (hypothesis === null) return el("h2.headline.quiet", "Nothing saved on this branch yet");
  return [headlineOf(hypothesis, drafted), drafted && el("p.small.quiet", source ? `Draft, from ${source}` : "Draft")];
}
