"""What pages call a rule, in the reader's language. The rule's own attributes stay in English."""

from typing import NamedTuple

from forecasting.language import gettext
from forecasting.selection import Rule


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
    title, guarantee = gettext(rule.title), gettext(rule.truthfulness.value)
    return RuleWords(
        title, guarantee, rule.label(), gettext(rule.summary), gettext(rule.tally_name)
    )
