"""The parts that each form of a briefing is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import gettext

from tournament.events.models import Event
from tournament.outbox.plain import plain_sentence
from tournament.prices.quotes import Quote

MOST_ITEMS = 5
"""In a section, which counts the rest."""


class Reason(NamedTuple):
    author: str
    text: str
    path: str


@dataclass
class Item:
    event: Event
    quote: Quote | None
    words: str
    """One or two sentences, the same in every form."""
    mark: str = ""
    """A word or two that a reader's eye can run down."""
    reasons: Sequence[Reason] = ()
    aside: str = ""
    """What a page shows beside the words, for the forms that have no room there."""

    def __post_init__(self) -> None:
        # Without its condition, a conditional event's price would pass for a plain chance.
        if self.event.condition and not self.event.resolution:
            condition = say("condition", event=self.event, deciding=self.event.deciding_event)
            self.words = f"{condition} {self.words}"

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.mark and stopped(self.mark), self.words, self.aside]))


@dataclass
class Section:
    name: str
    heading: str
    note: str = ""
    """What its items have in common, or why it has none."""
    items: list[Item] = field(default_factory=list)
    total: int = 0

    @property
    def more(self) -> int:
        return self.total - len(self.items)


def stopped(words: str) -> str:
    # Translators: your language's full stop, after words such as “A surprise”.
    return gettext("%(words)s.") % {"words": words}


def say(template: str, **context: object) -> str:
    """Plain text, which each form escapes in its own way."""
    return plain_sentence(render_to_string(f"briefing/words/{template}.txt", context))
