"""The titles of the tray's floating windows. Scripts and window rules rely on them."""

CARD_TITLE = "Where was I?"
PROMPT_TITLE = "What were you thinking?"
NOTICE_TITLE = "wherewasi notice"
OFFER_TITLE = "Watch this repository?"
DISCARD_TITLE = "Changes were discarded"
FLOATING_TITLES = (CARD_TITLE, PROMPT_TITLE, NOTICE_TITLE, OFFER_TITLE, DISCARD_TITLE)
