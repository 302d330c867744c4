import argparse
from contextlib import nullcontext
from functools import partial
from typing import get_args

from forecasting.receipts.verify import is_export
from forecasting.rules import PARAMETERS, RULES
from forecasting.scoring import Scoring
from tournament.commands import file_options, rule_options
from tournament.commands.output import add_json_option, print_json, progress_bar, say
from tournament.commands.site import migrate
from tournament.draws.rounds import hold_due_draws
from tournament.experts.models import Expert
from tournament.standings.estimates import refresh_estimates
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile
from tournament.tournaments.stated_terms import StatedTerms
from tournament.transfer.contests import import_contest
from tournament.transfer.ledger_import import import_copy
from tournament.transfer.staging import founded_when_done


def configure(parser: argparse.ArgumentParser) -> None:
    file_options.add_files(parser)
    parser.add_argument(
        "--tournament",
        required=True,
        metavar="SLUG",
        help="created if it does not exist; the options below apply then",
    )
    parser.add_argument("--title")
    parser.add_argument("--visibility", choices=Tournament.Visibility.values, default="public")
    parser.add_argument("--scoring", choices=get_args(Scoring), default="final")
    rule_options.add_rule(parser, list(RULES), default=None)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    with options.events.open("rb") as file:
        is_copy = is_export(file.read(16))
    tournament, summary = _copy(options) if is_copy else _contest(options)
    with progress_bar("Holding the draws") as progress:
        hold_due_draws(tournament, imported=True, progress=progress)
    with progress_bar("Working out odds and regret") as progress:
        refresh_estimates(tournament, progress)
    if options.json:
        counts = {
            "events": tournament.events.count(),
            "experts": tournament.entry_count,
            "draws": tournament.draws.count(),
        }
        print_json({"tournament": tournament.slug, **counts})
    else:
        say(f"Imported {summary}. The tournament is at {tournament.get_absolute_url()}")


def _copy(options: argparse.Namespace) -> tuple[Tournament, str]:
    migrate()
    admins = list(Expert.objects.filter(is_admin=True))
    with progress_bar("Verifying") as progress:
        tournament = import_copy(
            options.events.read_bytes(), options.tournament, options.visibility, admins, progress
        )
    return tournament, f"a read-only copy of {tournament.copy_of}"


def _contest(options: argparse.Namespace) -> tuple[Tournament, str]:
    contest = file_options.contest_from(options)
    terms = StatedTerms(
        rule=options.mechanism,
        scoring=options.scoring,
        planned_events=sum(event.counts or not event.outcome for event in contest.events) or 1,
        **{name: getattr(options, name) for name in PARAMETERS},
    ).terms()
    profile = Profile(options.title or options.tournament, visibility=options.visibility)
    migrate()
    existing = Tournament.objects.filter(slug=options.tournament).first()
    found = partial(create_tournament, None, options.tournament, profile, terms)
    with (
        nullcontext(existing) if existing else founded_when_done(found) as tournament,
        progress_bar("Storing") as progress,
    ):
        import_contest(tournament, contest, progress=progress)
    return tournament, contest.summary()
