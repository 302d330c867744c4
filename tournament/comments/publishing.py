"""Publishing one's own reason before the close. Only a live market allows it."""

from collections.abc import Collection, Mapping

from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from forecasting.terms import Terms
from tournament.comments.models import Comment, Comments
from tournament.entries.models import Entry
from tournament.events.models import Event


def is_offered(terms: Terms) -> bool:
    """With open forecasts there is nothing to choose: every reason is shown."""
    return terms.live_market and not terms.open_forecasts


def check_choice(terms: Terms, field: str, *, is_published: bool) -> None:
    if is_published and not terms.live_market:
        raise InvalidInput("This tournament is sealed: reasons are published at the close.", field)


def promise(event: Event) -> str:
    """Who will read a reason that is written now, and when."""
    tournament = event.tournament
    if not tournament.terms.live_market:
        return gettext("Your reason is sealed until the close.")
    shown = _when_shown(event)
    if tournament.shown_places is None:
        return shown
    readers = gettext("Only those who can see your row of the leaderboard can read your reason.")
    return f"{shown} {readers}"


def _when_shown(event: Event) -> str:
    if event.tournament.terms.open_forecasts:
        if event.is_blind:
            return gettext(
                "Your forecast and your reason are shown with your name when the blind part ends."
            )
        return gettext("Your forecast and your reason are shown with your name at once.")
    if event.is_blind:
        return gettext(
            "Your reason is sealed until the close. If you publish it, it is shown with your name "
            "when the blind part ends, and so are your later changes to it. "
            "Your forecast stays sealed."
        )
    return gettext(
        "Your reason is sealed until the close. If you publish it, it is shown with your name "
        "at once, and so are your later changes to it. Your forecast stays sealed."
    )


def _rationales(entry: Entry) -> Comments:
    return Comment.objects.filter(
        is_rationale=True, author=entry.expert_id, event__tournament=entry.tournament_id
    )


def published_rationales(entry: Entry, events: Collection[Event]) -> set[int]:
    """The ids of the events on which the entry has published the reason beside its forecast."""
    published = _rationales(entry).filter(event__in=events, is_published=True)
    return set(published.values_list("event", flat=True))


def publish_rationales(entry: Entry, choices: Mapping[int, bool]) -> None:
    """By the event's number. False seals a reason again."""
    for choice in set(choices.values()):
        check_choice(entry.tournament.terms, "publish_rationale", is_published=choice)
        numbers = [number for number, it in choices.items() if it == choice]
        _rationales(entry).filter(event__number__in=numbers).update(is_published=choice)
