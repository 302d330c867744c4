"""Founding a tournament, changing its settings, and ending it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction

from forecasting.errors import InvalidInput
from forecasting.receipts import records
from forecasting.receipts.canonical import canonical, sha256
from forecasting.terms import Terms
from tournament.events.entries import ORGANISERS_CANNOT_WIN, exclude_entry
from tournament.events.ledger import Ledger, writing
from tournament.events.models import Alias, Scoreboard, Tournament
from tournament.events.texts import check_text
from tournament.experts.accounts import require_may_organise
from tournament.experts.models import Expert, new_code


@dataclass(frozen=True)
class Profile:
    """The settings that no draw depends on."""

    title: str
    description: str = ""
    visibility: str = Tournament.Visibility.PUBLIC
    admission: str = ""
    """Empty for the safe default: every extra account is nearly an extra ticket for a prize."""
    bots_can_win: bool = False
    aliases: Sequence[str] = ()


def profile_of(it: Tournament) -> Profile:
    aliases = list(it.aliases.order_by("name").values_list("name", flat=True))
    return Profile(it.title, it.description, it.visibility, it.admission, it.bots_can_win, aliases)


def check_slug(slug: str, field: str = "slug") -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", slug):
        raise InvalidInput(f"“{slug}” must be 1 to 50 small letters, digits or hyphens.", field)


def reserve_tournament(slug: str, terms: Terms, organisers: Sequence[Expert]) -> Tournament:
    check_slug(slug)
    try:
        with transaction.atomic():
            tournament = Tournament.objects.create(
                slug=slug, terms_json=canonical(terms).decode(), is_bandit=terms.is_bandit
            )
    except IntegrityError:
        tournament = None
    if tournament is None or Alias.objects.filter(name=slug).exists():
        raise InvalidInput(f"A tournament already has the address “{slug}”.", "slug")
    tournament.organisers.set(organisers)
    Scoreboard.objects.create(tournament=tournament)
    return tournament


@transaction.atomic
def create_tournament(
    founder: Expert | None, slug: str, profile: Profile, terms: Terms
) -> Tournament:
    """With no founder, as from the command line, the site's admins organise it."""
    if founder:
        require_may_organise(founder)
    organisers = [founder] if founder else list(Expert.objects.filter(is_admin=True))
    tournament = reserve_tournament(slug, terms, organisers)
    with writing(tournament) as ledger:
        apply_profile(ledger, profile)
        commitment = sha256(bytes(tournament.secret))
        ledger.append(records.Founded("truecast-ledger/1", slug, profile.title, commitment))
        ledger.append(records.TermsSet(terms))
    return tournament


def change_tournament(tournament: Tournament, profile: Profile, terms: Terms) -> None:
    with writing(tournament, after_final=True) as ledger:
        if terms != tournament.terms:
            _set_terms(ledger, terms)
        apply_profile(ledger, profile)


def _set_terms(ledger: Ledger, terms: Terms) -> None:
    tournament = ledger.tournament
    if tournament.is_over or (tournament.starts_at and tournament.starts_at <= ledger.at):
        raise InvalidInput("The rules froze when the first event opened.")
    for group in tournament.events.values_list("group", flat=True).distinct():
        terms.check_group(group)
    tournament.terms_json, tournament.is_bandit = canonical(terms).decode(), terms.is_bandit
    tournament.results_version += 1
    ledger.append(records.TermsSet(terms))


def apply_profile(ledger: Ledger, profile: Profile) -> None:
    tournament = ledger.tournament
    check_text(profile.title, "title", 200, required=True)
    check_text(profile.description, "description")
    if (
        profile.bots_can_win != tournament.bots_can_win
        and tournament.entries.filter(is_bot=True).exists()
    ):
        raise InvalidInput("Bots have already joined under the present setting.", "bots_can_win")
    default = (
        Tournament.Admission.APPROVAL if tournament.terms.has_prizes else Tournament.Admission.LINK
    )
    tournament.title, tournament.description = profile.title, profile.description
    tournament.visibility, tournament.admission = profile.visibility, profile.admission or default
    tournament.bots_can_win = profile.bots_can_win
    tournament.aliases.all().delete()
    if len(profile.aliases) > 20:
        raise InvalidInput("A tournament has at most 20 aliases.", "aliases")
    for name in sorted(set(profile.aliases)):
        check_slug(name, "aliases")
        if (
            Alias.objects.filter(name=name).exists()
            or Tournament.objects.filter(slug=name).exists()
        ):
            raise InvalidInput(f"A tournament is already called “{name}”.", "aliases")
        tournament.aliases.create(name=name)


def replace_join_link(tournament: Tournament) -> None:
    with writing(tournament):
        tournament.join_code = new_code()


def add_organiser(tournament: Tournament, email: str) -> None:
    expert = Expert.objects.filter(email=email.lower()).first()
    if expert is None:
        raise InvalidInput("No account has that address. Ask them to sign up first.", "email")
    with writing(tournament, after_final=True) as ledger:
        tournament.organisers.add(expert)
        entry = tournament.entries.filter(expert=expert, excluded_at=None).first()
        if entry and not tournament.is_over:
            exclude_entry(ledger, entry, ORGANISERS_CANNOT_WIN)


def remove_organiser(tournament: Tournament, expert: Expert) -> None:
    with writing(tournament, after_final=True):
        tournament.organisers.remove(expert)
        if not tournament.organisers.exists():
            raise InvalidInput("A tournament needs an organiser. Add another first.")


def adopt_tournaments(admin: Expert) -> None:
    """Those imported before the site had an admin, or whose organisers have left."""
    for tournament in Tournament.objects.filter(organisers=None):
        add_organiser(tournament, admin.email)


def finalise(tournament: Tournament) -> None:
    """Freezes the standings. A task then holds the final draw. A second call changes nothing."""
    with writing(tournament, after_final=True) as ledger:
        if tournament.is_over:
            return
        published = tournament.events.filter(is_published=True)
        if not published.exists():
            raise InvalidInput("The tournament has no events yet.")
        if unsettled := published.filter(resolution="").count():
            raise InvalidInput(f"Resolve, annul or withdraw every event first: {unsettled} left.")
        tournament.finalised_at = ledger.at
        ledger.append(records.Finalised())
