"""Experts suggest events, and organisers accept or decline them."""

from django.utils.translation import gettext

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from tournament.events.models import Event, Suggestion
from tournament.events.planning import NewEvent, add_new_events, render_texts
from tournament.experts.models import Expert
from tournament.ledger.writing import writing
from tournament.machinery.texts import check_text
from tournament.tournaments.models import Tournament

State = Suggestion.State
CRITERIA_CHARACTERS = 5_000
MOST_WAITING = 20


def may_suggest(tournament: Tournament, expert: Expert) -> bool:
    is_taking = tournament.takes_suggestions and not tournament.is_over
    return is_taking and tournament.entries.admitted().of(expert) is not None


def suggest(tournament: Tournament, author: Expert, *, title: str, criteria: str) -> Suggestion:
    check_text(title, "title", limits.TITLE_CHARACTERS, required=True)
    check_text(criteria, "criteria", CRITERIA_CHARACTERS)
    with writing(tournament):
        if not may_suggest(tournament, author):
            raise NotAllowed(
                gettext("Only the experts of a tournament that takes suggestions can do that.")
            )
        if tournament.suggestions.waiting().filter(author=author).count() >= MOST_WAITING:
            # Translators: the number is 20, the most that may wait at once.
            refusal = gettext("%(most)d of your suggestions still wait for an answer.")
            raise InvalidInput(refusal % {"most": MOST_WAITING})
        return tournament.suggestions.create(author=author, title=title, criteria=criteria)


def check_acceptable(suggestion: Suggestion) -> None:
    _check_waiting(suggestion)
    if suggestion.tournament.is_over:
        raise InvalidInput("The tournament is over, so it takes no more events.")


def accept(suggestion: Suggestion, wanted: NewEvent) -> Event:
    action = f"Accepted suggestion {suggestion.pk}"
    html = render_texts([vars(wanted.plan)])
    with writing(suggestion.tournament, action=action) as ledger:
        _check_waiting(suggestion)
        [event] = add_new_events(ledger, [wanted], html)
        suggestion.state, suggestion.event = State.ACCEPTED, event
        suggestion.save()
    return event


def decline(suggestion: Suggestion, reply: str) -> None:
    check_text(reply, "reply", 1000)
    action = f"Declined suggestion {suggestion.pk}"
    with writing(suggestion.tournament, after_final=True, action=action):
        _check_waiting(suggestion)
        suggestion.state, suggestion.reply = State.DECLINED, reply
        suggestion.save()


def _check_waiting(suggestion: Suggestion) -> None:
    suggestion.refresh_from_db(fields=["state"])
    if suggestion.state != State.WAITING:
        raise InvalidInput(f"This suggestion has already been {suggestion.state}.")
