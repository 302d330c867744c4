"""Who may see what. Every page, endpoint and export that depends on its reader asks here."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Min, Q, QuerySet
from django.utils.translation import gettext

from forecasting.errors import InvalidInput, NotAllowed
from forecasting.files.text import fold
from tournament.comments.models import Comment, Kind
from tournament.draws.models import Draw
from tournament.entries.joining import JoinState, is_shared_link, join_state
from tournament.entries.models import EntrantField, Entries, Entry
from tournament.events.models import Event, Events, Suggestions
from tournament.experts.models import Expert, Reader
from tournament.forecasts.models import Forecast, Forecasts
from tournament.panels.models import Member, Panel
from tournament.prices.models import Price
from tournament.prices.quotes import Quote, quotes_of
from tournament.prices.reveals import is_revealed
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import addresses_of
from tournament.standings.regret import Regret
from tournament.tournaments.consent import has_consented
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered

_TABLES_OF_EXPERTS = {"leaderboard", "payouts", "forecasts", "losses", "reasons", "prices"}
_MOST_PROFILE_ENTRIES = 200
_FOR_EVERYONE = Q(kind__in=[Kind.DISCUSSION, Kind.CLARIFICATION])


@dataclass
class Role:
    """What a reader is in a tournament. Each part is looked up once, when it is first needed."""

    reader: Reader
    tournament: Tournament

    @cached_property
    def entry(self) -> Entry | None:
        return self.tournament.entries.of(self.reader)

    @cached_property
    def is_organiser(self) -> bool:
        return self.tournament.is_organised_by(self.reader)

    @cached_property
    def is_viewer(self) -> bool:
        """An organiser let them look, and they take no part."""
        is_listed = self.tournament.viewers.filter(pk=self.reader.pk or 0)
        return not (self.entry or self.is_organiser) and is_listed.exists()

    @cached_property
    def owes_consent(self) -> bool:
        tournament, expert = self.tournament, self.reader
        is_asked = tournament.requires_reasons and not tournament.is_over
        return is_asked and isinstance(expert, Expert) and not has_consented(tournament, expert)

    @property
    def sees_everyone(self) -> bool:
        return self.tournament.shown_places is None or self.is_organiser

    @cached_property
    def readable_records(self) -> int:
        """How many of the ledger's records, from the first. A chain can be cut, but not thinned."""
        tournament = self.tournament
        if not self.sees_everyone:
            return 0
        public = remembered(
            tournament, "public records", lambda: public_records(tournament), sys.getsizeof
        )
        is_cut = public < tournament.ledger_length
        return public if is_cut and not self.is_organiser else tournament.ledger_length

    @cached_property
    def shown_entries(self) -> set[int] | None:
        """Whose names may stand beside a forecast, a loss or a place. None for everyone's."""
        if self.sees_everyone:
            return None
        board, places = leaderboard_of(self.tournament), self.tournament.shown_places
        top = {row.entry for row in board.rows(board.order()[:places]) if row.place}
        return top | {self.entry.number} if self.entry else top


def public_records(tournament: Tournament) -> int:
    """Those before the first that holds a forecast of an applicant who may yet be admitted.

    Once they are declined, or the tournament is over, their forecasts have no name for good.
    """
    if tournament.is_over:
        return tournament.ledger_length
    waiting = tournament.entries.filter(is_waiting=True, excluded_at=None).exclude(expert=None)
    # In steps: as one query, PostgreSQL may search every forecast once for each record.
    theirs = Forecast.objects.filter(entry__in=list(waiting.values_list("pk", flat=True)))
    events = set(theirs.values_list("event__number", flat=True).distinct())
    closes = tournament.ledger.filter(kind="close", event_number__in=events)
    first: int = closes.aggregate(first=Min("seq", default=tournament.ledger_length + 1))["first"]
    return min(first - 1, tournament.ledger_length)


def require_everyone(role: Role) -> None:
    """For the ledger and the draws, which cannot be shown or checked in part."""
    if not role.sees_everyone:
        raise NotAllowed(
            gettext(
                "This holds everyone's results, so here only organisers see it. "
                "The Ledger page has the head and your own records."
            )
        )


def require_record(role: Role, seq: int) -> None:
    require_everyone(role)
    if seq > role.readable_records:
        raise NotAllowed(
            gettext(
                "The ledger is public up to record %(number)s. The next holds a forecast of "
                "someone who waits to be let in, so the rest shows once an organiser has answered."
            )
            % {"number": role.readable_records}
        )


def require_receipt(role: Role, draw: Draw) -> None:
    """A receipt holds the losses of every entry, in the pool or not."""
    records = role.tournament.ledger.filter(kind="inputs", event_number=draw.number)
    require_record(role, records.values_list("seq", flat=True).get())


def shown_entries(reader: Reader, tournament: Tournament) -> set[int] | None:
    """For a caller that holds no role in that tournament."""
    return Role(reader, tournament).shown_entries


def is_shown(role: Role, entry_number: int) -> bool:
    return role.shown_entries is None or entry_number in role.shown_entries


def require_shown(role: Role, entry_number: int) -> None:
    if not is_shown(role, entry_number):
        raise NotAllowed(
            gettext("This tournament shows each expert only their own record and the top few.")
        )


def named_entries(role: Role) -> Entries:
    entries, shown = role.tournament.entries.all(), role.shown_entries
    return entries if shown is None else entries.filter(number__in=shown)


def unadmitted_others(reader: Reader, tournament: Tournament) -> Entries:
    """An applicant's forecasts are for the applicant alone, also after the close."""
    return tournament.entries.filter(is_waiting=True).exclude(expert=reader.pk or 0)


def profile_entries(reader: Reader, expert_id: int, via: str = "") -> list[Entry]:
    """The newest first. Raises DoesNotExist if none shows, so that accounts cannot be listed.

    An unlisted tournament shows only to its members, and to whoever names it in `via`.
    """
    named = visible_tournaments(reader).filter(slug=via)
    seen = Q(tournament__in=listed_tournaments(reader)) | Q(tournament__in=named)
    theirs = Entry.objects.listed().filter(seen, expert=expert_id).select_related("tournament")
    entries = [
        entry
        for entry in theirs.order_by("-pk")[:_MOST_PROFILE_ENTRIES]
        if (shown := shown_entries(reader, entry.tournament)) is None or entry.number in shown
    ]
    if not entries and reader.pk != expert_id:
        raise Expert.DoesNotExist
    return entries


def visible_fields(role: Role) -> QuerySet[EntrantField]:
    """The entrant fields whose values the reader sees, the public ones first."""
    fields = role.tournament.entrant_fields.order_by("-is_public", "pk")
    return fields if role.is_organiser else fields.filter(is_public=True)


def find_field(role: Role, label: str) -> EntrantField:
    """With no label, the first. A private field is refused just as one that is not there."""
    for field in visible_fields(role):
        if fold(label) in ("", fold(field.label)):
            return field
    if not label:
        raise InvalidInput(gettext("This tournament has no public entrant field."), "field")
    problem = gettext("This tournament has no public entrant field “%(label)s”.")
    raise InvalidInput(problem % {"label": label}, "field")


def listed_fields(role: Role) -> QuerySet[EntrantField]:
    """Those whose labels the reader sees. Whoever joins must know what is asked."""
    fields = role.tournament.entrant_fields.all()
    return fields if role.is_organiser else fields.filter(Q(is_public=True) | Q(is_asked=True))


def visible_addresses(role: Role) -> dict[int, str]:
    """By the entry's number."""
    return addresses_of(role.tournament) if role.is_organiser else {}


def require_table(role: Role, name: str) -> None:
    """A CSV table is whole, so where rows are hidden, one that tells of experts is refused."""
    names_everyone = role.tournament.shown_places is None
    is_public = name == "events" or (name in _TABLES_OF_EXPERTS and names_everyone)
    if not (is_public or role.is_organiser):
        raise NotAllowed(gettext("Only this tournament's organisers can download this table."))


def _revealed(tournament: Tournament) -> Events:
    return tournament.events.filter(is_revealed())


def shows_forecasts(event: Event) -> bool:
    """Whether everyone's are in view: from the close, or with open forecasts from the reveal."""
    tournament = event.tournament
    return event.is_unsealed or (
        tournament.terms.open_forecasts
        and event.status.has_opened
        and _revealed(tournament).filter(pk=event.pk).exists()
    )


def _reasons_of(tournament: Tournament, entries: Entries) -> Q:
    """Anyone can apply to join, so an applicant's reasons wait until they are approved."""
    is_public = Q(event__is_unsealed=True)
    if tournament.terms.live_market:
        is_offered = Q() if tournament.terms.open_forecasts else Q(is_published=True)
        is_public |= is_offered & is_revealed("event__")
    return Q(is_public, kind=Kind.REASON, author__in=entries.admitted().values("expert"))


def public_reasons(tournament: Tournament) -> QuerySet[Comment]:
    reasons = _reasons_of(tournament, tournament.entries.all())
    return Comment.objects.filter(reasons, event__tournament=tournament, is_hidden=False)


def public_comments(tournament: Tournament) -> QuerySet[Comment]:
    """The most that a stranger sees. Where rows are hidden, they see fewer of the reasons."""
    is_public = _FOR_EVERYONE | _reasons_of(tournament, tournament.entries.all())
    return Comment.objects.filter(is_public, event__tournament=tournament, is_hidden=False)


def _private_reasons(tournament: Tournament) -> Q:
    authors = tournament.entries.admitted().values("expert")
    return Q(kind=Kind.PRIVATE_REASON, event__is_unsealed=True, author__in=authors)


def organisers_reasons(tournament: Tournament) -> QuerySet[Comment]:
    """With the private ones of closed events, and those that an organiser has hidden."""
    reasons = _reasons_of(tournament, tournament.entries.all()) | _private_reasons(tournament)
    return Comment.objects.filter(reasons, event__tournament=tournament)


def visible_comments(role: Role, event: Event) -> QuerySet[Comment]:
    """Authors see all their own. Organisers also see questions, private reasons from the close,
    and what they have hidden."""
    seen = _FOR_EVERYONE
    if event.is_unsealed or role.tournament.terms.live_market:
        seen |= _reasons_of(role.tournament, named_entries(role))
    if role.is_organiser:
        seen |= Q(kind=Kind.QUESTION) | _private_reasons(role.tournament)
    else:
        seen &= Q(is_hidden=False)
    if isinstance(role.reader, Expert):
        seen |= Q(author=role.reader)
    return event.comments.filter(seen).select_related("author").order_by("written_at", "pk")


def visible_suggestions(reader: Expert, tournament: Tournament) -> Suggestions:
    suggestions = tournament.suggestions.all()
    return suggestions if tournament.is_organised_by(reader) else suggestions.filter(author=reader)


def visible_panels(reader: Reader) -> QuerySet[Panel]:
    seen = Q(is_public=True)
    if isinstance(reader, Expert):
        seen |= Q(organiser=reader) | Q(pk__in=reader.memberships.values("panel"))
        if reader.is_admin:
            seen |= Q(organiser=None)
    return Panel.objects.filter(seen)


def visible_labels(reader: Reader, panel: Panel, member: Member) -> list[float] | None:
    """Until the fit, labels are seen by their expert alone. Not by the organiser."""
    is_own = reader.pk is not None and reader.pk == member.expert_id
    return member.labels if panel.is_fitted or is_own else None


def require_admin(reader: Reader) -> None:
    if not (isinstance(reader, Expert) and reader.is_admin):
        raise NotAllowed(gettext("Only this site's admins can do that."))


def require_organiser(reader: Reader, of: Tournament | Panel) -> None:
    if not of.is_organised_by(reader):
        if isinstance(of, Panel):
            raise NotAllowed(gettext("Only this panel's organisers can do that."))
        raise NotAllowed(gettext("Only this tournament's organisers can do that."))


def _belongs(reader: Reader) -> Q:
    if not isinstance(reader, Expert):
        return Q(pk__in=[])
    organised = Tournament.organisers.through.objects.filter(expert=reader)
    viewed = Tournament.viewers.through.objects.filter(expert=reader)
    entered = reader.entries.admitted()
    return (
        Q(pk__in=entered.values("tournament"))
        | Q(pk__in=organised.values("tournament"))
        | Q(pk__in=viewed.values("tournament"))
    )


def listed_tournaments(reader: Reader) -> QuerySet[Tournament]:
    return Tournament.objects.filter(Q(visibility=Tournament.Visibility.PUBLIC) | _belongs(reader))


def visible_tournaments(reader: Reader) -> QuerySet[Tournament]:
    return Tournament.objects.filter(
        ~Q(visibility=Tournament.Visibility.PRIVATE) | _belongs(reader)
    )


def find_tournament(reader: Reader, slug: str) -> Tournament:
    """Raises DoesNotExist for a private tournament too: an outsider cannot tell it from none."""
    found = Tournament.objects.get(slug=slug)
    is_private = found.visibility == Tournament.Visibility.PRIVATE
    return visible_tournaments(reader).get(pk=found.pk) if is_private else found


def find_tournament_to_join(reader: Reader, slug: str, code: str = "") -> Tournament:
    """A private one shows to whoever has its link, an invite, or an entry to claim."""
    found = Tournament.objects.get(slug=slug, is_staged=False)
    is_asked_in = (
        is_shared_link(found, code)
        or found.invites.filter(code=code).exists()
        or join_state(found, reader) == JoinState.CLAIM
    )
    return found if is_asked_in else visible_tournaments(reader).get(pk=found.pk)


def visible_events(reader: Reader, tournament: Tournament) -> Events:
    events = tournament.events.all()
    return events if tournament.is_organised_by(reader) else events.published()


def find_event(reader: Reader, tournament: Tournament, number: int) -> Event:
    """Raises DoesNotExist for a draft too. Only a draft costs a look at the reader's role."""
    found = tournament.events.get(number=number)
    return found if found.is_published else visible_events(reader, tournament).get(pk=found.pk)


def visible_forecasts(reader: Reader, tournament: Tournament) -> Forecasts:
    """The caller keeps to that tournament's events, and to the entries that may be named."""
    forecasts = Forecast.objects.unsealed() | visible_before_the_close(reader, tournament)
    return forecasts.exclude(entry__in=unadmitted_others(reader, tournament))


def visible_before_the_close(reader: Reader, tournament: Tournament) -> Forecasts:
    """Unless forecasts are open, each is seen by its expert alone. Not by organisers."""
    own = Forecast.objects.by(reader)
    if not tournament.terms.open_forecasts:
        return own
    listed = tournament.entries.listed()
    return own | Forecast.objects.filter(event__in=_revealed(tournament), entry__in=listed)


def visible_quotes(
    tournament: Tournament, events: Iterable[Event], reader: Reader | None = None
) -> dict[int, Quote]:
    """By the event's id. A sealed event shows a price in a live market only, whoever asks.

    With no reader, they are fit to be passed on to anyone who can see the tournament.
    """
    is_live = tournament.terms.live_market
    shown = [event for event in events if event.is_unsealed or is_live]
    quotes = quotes_of(tournament, shown) if shown else {}
    if tournament.shown_places is None or (reader and tournament.is_organised_by(reader)):
        return quotes
    return {
        pk: it if it.was_live else it._replace(trend=it.trend[:0], shows_history=False)
        for pk, it in quotes.items()
        if it.is_live or it.forecasters >= tournament.least_crowd
    }


def shows_price_history(role: Role, event: Event) -> bool:
    """One that was worked out after the close starts at one forecast, and steps with each."""
    return role.sees_everyone or Price.objects.filter(event=event, was_live=True).exists()


def visible_regret(role: Role, regret: Regret) -> Regret:
    """The steps of the price's curve are its losses, event by event."""
    if role.shown_entries is None:
        return regret
    shown, resolved = regret.copy(), role.tournament.events.with_status("resolved")
    if regret["best_entry"] not in role.shown_entries:
        shown["best_entry"] = None
    if resolved.filter(forecaster_count__lt=role.tournament.least_crowd).exists():
        shown["curves"] = {name: it for name, it in regret["curves"].items() if name != "price"}
    return shown
