"""What the Forecast page's scripts say. The page carries it, and forecast-words.js fills it in."""

import json
from functools import cache

from django.utils.translation import gettext, gettext_noop

from forecasting.language import numerals

# A card says these with or without the scripts.
STATES = {
    "unanswered": gettext_noop("No forecast yet"),
    "saved": gettext_noop("Saved"),
    "unsaved": gettext_noop("Not saved"),
}
REFUSED = gettext_noop("Not saved. %(cause)s")
SCALED = gettext_noop("These add up to %(total)s%%, so each is scaled to make 100%%.")
TINY = gettext_noop("That is %(said)s%%, less than 1 in 100. For %(meant)s%%, type %(meant)s.")


@cache
def script_words(language: str) -> str:
    """As JSON, in the current `language`. No text may depend on a number for its grammar."""
    words = {name: gettext(text) for name, text in STATES.items()} | {
        "decimalMark": numerals("."),
        "groupingMark": numerals(","),
        "refused": gettext(REFUSED),
        "scaled": gettext(SCALED),
        "tiny": gettext(TINY),
        "wrongTotal": gettext("These add up to %(total)s%%. They must make 100%%."),
        "outside": gettext("A chance lies between %(least)s%% and %(most)s%%."),
        "answered": gettext("%(answered)s of %(all)s answered"),
        # Translators: it counts forecasts. One wording must suit 1 and any larger number.
        "unsavedCount": gettext("%(count)s not saved"),
        "saving": gettext("Saving…"),
        "unchanged": gettext("Nothing had changed."),
        "refreshed": gettext("Nothing was sent. The page now shows what is saved."),
        "alsoRefreshed": gettext("The page now also shows what you saved elsewhere."),
        "busy": gettext("The server is busy."),
        "failed": gettext("The server refused it."),
        "offline": gettext("The server cannot be reached."),
        "tryAgain": gettext("Not saved. %(cause)s What you typed is kept, so try again."),
        "signedOut": gettext(
            "Not saved: you are no longer signed in to this account. What you typed is kept."
        ),
        "signIn": gettext("Sign in"),
        "olderDraft": gettext("You also typed something earlier that was never saved."),
        "bringBack": gettext("Bring it back"),
        "draftsBack": gettext("What you typed earlier is back, not yet saved."),
        "discard": gettext("Discard"),
    }
    return json.dumps(words, ensure_ascii=False)
