import argparse

from tournament.celery import app
from tournament.commands.worker import require_broker


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It keeps no state, and running two is harmless."


def run(options: argparse.Namespace) -> None:
    require_broker()
    app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
