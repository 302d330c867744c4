"""What pages call a rule, in the reader's language. The rule's own attributes stay in English."""

from typing import NamedTuple

from forecasting.language import gettext, gettext_noop
from forecasting.selection import Rule, Truthfulness

_GUARANTEES = {
    # Translators: said of a rule under which it is proved that no lie helps.
    Truthfulness.EXACT: gettext_noop("truthful"),
    Truthfulness.APPROXIMATE: gettext_noop("nearly truthful"),
    Truthfulness.NONE: gettext_noop("not truthful"),
}


class RuleWords(NamedTuple):
    title: str
    guarantee: str
    label: str
    """The title, with the guarantee if that is less than truthful."""
    summary: str
    tally: str


def in_words(rule: type[Rule]) -> RuleWords:
    """Of a live rule.

    >>> from forecasting.rules import RULES
    >>> in_words(RULES["hedge"]).label
    'Hedge (nearly truthful)'
    """
    title, guarantee = gettext(rule.title), gettext(_GUARANTEES[rule.truthfulness])
    label = title if rule.truthfulness is Truthfulness.EXACT else f"{title} ({guarantee})"
    return RuleWords(title, guarantee, label, gettext(rule.summary), gettext(rule.tally_name))
