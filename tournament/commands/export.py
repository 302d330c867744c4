import argparse
from pathlib import Path

from forecasting.errors import InvalidInput
from tournament.commands.output import add_json_option, print_json, say, write_file
from tournament.commands.site import migrate
from tournament.ledger.export import export
from tournament.tournaments.models import Tournament
from tournament.transfer.csv_tables import ORGANISERS_TABLES
from tournament.transfer.csv_writing import as_csv


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("slug")
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--table", choices=list(ORGANISERS_TABLES), help="write this table as CSV instead"
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    migrate()
    tournament = Tournament.objects.filter(slug=options.slug).first()
    if tournament is None:
        raise InvalidInput(f"There is no tournament “{options.slug}”.")
    chunks = (
        as_csv(ORGANISERS_TABLES[options.table](tournament))
        if options.table
        else export(tournament)
    )
    write_file(options.file, chunks, replace=True)
    if options.json:
        print_json({"file": str(options.file), "head": tournament.ledger_head})
    else:
        say(f"Wrote {options.file}. The ledger's head is {tournament.ledger_head}.")
