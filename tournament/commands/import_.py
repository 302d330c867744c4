import argparse
from contextlib import nullcontext
from functools import partial
from operator import attrgetter
from typing import get_args

from forecasting.errors import InvalidInput
from forecasting.files.exported import ScoredAs
from forecasting.files.reading import BadFile
from forecasting.files.rows import Upload
from forecasting.files.text import listed
from forecasting.receipts.verify import is_export
from forecasting.rules import PARAMETERS, RULES
from forecasting.scoring import Scoring
from tournament.activity.log import log_action
from tournament.commands import file_options, rule_options
from tournament.commands.output import add_json_option, note, print_json, progress_bar, say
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
from tournament.transfer.outcomes import NEEDS_A_REASON
from tournament.transfer.staging import founded_when_done
from tournament.transfer.updates import read_update, store_update, takes_updates
from tournament.transfer.zones import zones_of


def configure(parser: argparse.ArgumentParser) -> None:
    file_options.add_files(parser)
    parser.add_argument(
        "--reason", default="", help="for the public ledger, if the file corrects a result"
    )
    parser.add_argument(
        "--tournament",
        required=True,
        metavar="SLUG",
        help="created if it does not exist; the options below apply then",
    )
    parser.add_argument("--title")
    parser.add_argument("--visibility", choices=Tournament.Visibility.values, default="public")
    parser.add_argument(
        "--scoring", choices=get_args(Scoring), help="default: as the file says, or final"
    )
    rule_options.add_rule(parser, list(RULES), default=None)
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    with options.events.open("rb") as file:
        is_copy = is_export(file.read(16))
    migrate()
    existing = Tournament.objects.filter(slug=options.tournament).first()
    if existing and takes_updates(existing) and not is_copy:
        _update(existing, options)
        return
    tournament, summary = _copy(options) if is_copy else _contest(existing, options)
    with progress_bar("Holding the draws") as progress:
        hold_due_draws(tournament, imported=True, progress=progress)
    with progress_bar("Working out odds and regret") as progress:
        refresh_estimates(tournament, progress)
    _tell(tournament, summary, options)


def _tell(
    tournament: Tournament, summary: str, options: argparse.Namespace, **more: object
) -> None:
    if options.json:
        counts = {
            "events": tournament.events.count(),
            "experts": tournament.entry_count,
            "draws": tournament.draws.count(),
        }
        print_json({"tournament": tournament.slug, **counts, **more})
    else:
        say(f"Imported {summary}. The tournament is at {tournament.get_absolute_url()}")


def _update(tournament: Tournament, options: argparse.Namespace) -> None:
    """The site's background work then brings the draws, prices and odds up to date."""
    main, forecasts = (it and Upload.from_path(it) for it in (options.events, options.forecasts))
    zones = [] if file_options.layout_from(options).zone else zones_of(tournament)
    if zones:
        options.settings = [*options.settings, ("zone", zones[0])]
    layouts = file_options.layouts_from(options)
    with file_options.showing_readings():
        try:
            update = read_update(tournament, main, forecasts, *layouts, options.reason)
        except BadFile as refusal:
            if NEEDS_A_REASON in str(refusal):
                refusal.args = (f"{refusal}\n  Correct them: --reason TEXT",)
            raise
    if len(zones) > 1 and any(reading.zone for reading in update.readings):
        raise InvalidInput(
            f"Some times name no zone, and this tournament's files have been in {listed(zones)}. "
            "Say which zone it is with --zone."
        )
    file_options.print_readings(update.readings)
    with progress_bar("Storing") as progress:
        changes = store_update(tournament, update, progress)
    if changes:
        log_action(f"Imported {changes}", tournament.pk)
    for line in changes.notes:
        note(line)
    _tell(tournament, str(changes), options, changes=changes)


def _copy(options: argparse.Namespace) -> tuple[Tournament, str]:
    admins = list(Expert.objects.filter(is_admin=True))
    with progress_bar("Verifying") as progress:
        tournament = import_copy(
            options.events.read_bytes(), options.tournament, options.visibility, admins, progress
        )
    return tournament, f"a read-only copy of {tournament.copy_of}"


def _contest(existing: Tournament | None, options: argparse.Namespace) -> tuple[Tournament, str]:
    contest = file_options.contest_from(options)
    stated = [event.scored_as for event in contest.events if event.scored_as]
    scored_as = max(stated, key=attrgetter("blind_share"), default=ScoredAs("final"))
    if options.scoring not in (None, scored_as.scoring) and not existing:
        contest, scored_as = contest.without_scoring(), ScoredAs(options.scoring)
    terms = StatedTerms(
        rule=options.mechanism,
        scoring=scored_as.scoring,
        blind_share=scored_as.blind_share,
        live_market=bool(scored_as.blind_share),
        planned_events=sum(event.counts or not event.outcome for event in contest.events) or 1,
        **{name: getattr(options, name) for name in PARAMETERS},
    ).terms()
    profile = Profile(options.title or options.tournament, visibility=options.visibility)
    found = partial(create_tournament, None, options.tournament, profile, terms)
    with (
        nullcontext(existing) if existing else founded_when_done(found) as tournament,
        progress_bar("Storing") as progress,
    ):
        import_contest(tournament, contest, progress=progress)
    return tournament, contest.summary()
