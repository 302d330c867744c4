import argparse

from tournament.commands.site import migrate
from tournament.commands.worker import require_broker, send_due_jobs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It keeps no state, and running two is harmless."


def run(options: argparse.Namespace) -> None:
    require_broker()
    migrate()
    send_due_jobs()
