import json

from forecasting.receipts.records import FINAL
from tests.tournament.season import work
from tournament.draws.finalising import finalise
from tournament.draws.prizes import prizes_of
from tournament.draws.reading import receipt_pieces


def receipt_of(draw):
    return b"".join(receipt_pieces(draw))


def inputs_of(draw):
    return json.loads(receipt_of(draw))["inputs"]


def pool_losses(draw):
    receipt = json.loads(receipt_of(draw))
    return [[row[entry - 1] for entry in receipt["inputs"]["pool"]] for row in receipt["losses"]]


def end(season):
    """Finalises, and returns the final draw."""
    finalise(season.tournament)
    work("long_draws")
    work("long_draws")
    return season.tournament.draws.get(number=FINAL)


def prizes(season):
    """By name, once the season has been ended."""
    names = {entry.number: name for name, entry in season.entries.items()}
    return {names[entry]: prize for entry, prize in prizes_of(end(season)).items()}
