"""The next season: a programme with no end pays at the end of each."""

import re
from dataclasses import replace

import msgspec
from django.db.models import QuerySet

from forecasting.errors import InvalidInput
from tournament.entries.seasons import carry_people
from tournament.events.repeating import carry_repetitions
from tournament.experts.models import Expert, Reader
from tournament.ledger.writing import writing
from tournament.machinery.texts import check_text
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.models import Series, Tournament
from tournament.tournaments.settings import profile_of
from tournament.visibility import listed_tournaments

_YEARS = r"\b20\d\d(?:[/–-](?:20)?\d\d)?\b"
"""One year, or a season across two."""


def seasons_of(reader: Reader, tournament: Tournament) -> QuerySet[Tournament]:
    """Oldest first. The address of one unlisted season does not give away another's."""
    known = listed_tournaments(reader) | Tournament.objects.filter(pk=tournament.pk)
    same = {"series": tournament.series_id} if tournament.series_id else {"pk": tournament.pk}
    return known.filter(**same).order_by("pk")


def has_next_season(tournament: Tournament) -> bool:
    later = Tournament.objects.filter(series=tournament.series_id or 0, pk__gt=tournament.pk)
    return later.exists()


def next_title(title: str) -> str:
    """
    >>> [next_title(it) for it in ("Cup 2027", "Cup 2027 Q4", "Cup", "Cup, season 2")]
    ['Cup 2028', 'Cup 2028 Q1', 'Cup, season 2', 'Cup, season 3']
    """
    has_next_quarter = re.search(r"\bQ[1-3]\b", title)
    numbered = r"(?<=\bQ)[1-3]\b" if has_next_quarter else rf"{_YEARS}|(?<=eason )\d+"
    following = re.sub(numbered, lambda found: _following(found[0]), title)
    following = following if has_next_quarter else following.replace("Q4", "Q1")
    return following if following != title else f"{title[:190]}, season 2"


def _following(numbers: str) -> str:
    """Both years of 2026/27 rise. In 2026-09 the second number is a month, and stays."""
    first, *rest = re.split(r"(\D)", numbers)
    year = int(first)
    if rest and str(year + 1).endswith(rest[1]):
        rest[1] = str(year + 2)[-len(rest[1]) :]
    return "".join([str(year + 1), *rest])


def series_title_of(tournament: Tournament) -> str:
    """Until it has a series, its own title without the years or the quarter."""
    if tournament.series:
        return tournament.series.title
    words = re.sub(rf"{_YEARS}|\bQ[1-4]\b", "", tournament.title).split()
    return " ".join(words) or tournament.title


def start_next_season(
    previous: Tournament, founder: Expert, *, slug: str, title: str, series_title: str = ""
) -> Tournament:
    """It has the same settings, terms and people, and the repeating events as drafts.

    An alias names one tournament, and only an admin aims notices at a chat, so both stay behind.
    A live market with money at stake gets a blind part if it had none.
    """
    check_text(series_title, "series_title", 200)
    with writing(previous, after_final=True, action=f"Started the next season, {slug}"):
        if has_next_season(previous):
            raise InvalidInput("This tournament already has a next season.")
        if previous.series is None:
            previous.series = Series.objects.create(title=series_title or series_title_of(previous))
        elif series_title:
            Series.objects.filter(pk=previous.series.pk).update(title=series_title)
        profile = replace(profile_of(previous), title=title, aliases=())
        terms = previous.terms.with_written(0)
        blind_share = terms.blind_share or terms.usual_blind_share
        terms = msgspec.structs.replace(terms, blind_share=blind_share)
        season = create_tournament(founder, slug, profile, terms)
        with writing(season) as ledger:
            season.series_id = previous.series.pk
            carry_people(ledger, previous)
            season.viewers.set(previous.viewers.all())
            carry_repetitions(ledger, previous)
    return season
