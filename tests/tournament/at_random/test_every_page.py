"""Every page in the moment after each action, when the figures are still those from before it."""

import pytest
from hypothesis import settings

from tests.tournament.at_random.moves import MOVES
from tests.tournament.at_random.playing import READERS, TERMS, Game

IS_THOROUGH = settings().max_examples > 60
"""Otherwise all pages are read only after an action that outdates the figures, by one reader."""

BEFORE_THE_OPENING = [
    *((name, 1) for name in ("rename", "describe", "change the prize", "change the fee")),
    ("name a team", 1),
    ("withdraw", 3),
    ("group", 3),
    ("delete", 3),
    ("write an event", 4),
    ("publish", 4),
    ("repeat", 4),
    ("write a conditional event", 2),
    ("move closes", 2),
    ("reorder", 2),
]
WHILE_OPEN = [
    *((name, 1) for name in ("apply", "approve", "retitle", "reword", "retag", "tag", "comment")),
    ("postpone", 1),
    ("add options", 2),
    ("close many", 4),
    ("close", 1),
    ("resolve many", 1),
    ("resolve as known at the opening", 1),
    ("resolve", 1),
    ("resolve as known midway", 1),
    ("take back", 1),
    ("annul", 1),
    ("merge", 1),
    ("exclude", 2),
    ("remove", 2),
    ("hide places", 1),
    ("ask again", 1),
]


def act_and_look(game, name, number, by=None):
    season = game.season
    event, figures = season.tournament.events.get(number=number), season.tournament.figures_revision
    assert game.do(name, event, by), f"“{name}” saved nothing"
    is_outdated = season.tournament.figures_revision > figures
    has_figures = season.tournament.events.filter(is_unsealed=True).exists()
    looks_at_all = IS_THOROUGH or (is_outdated and has_figures)
    for reader in READERS if IS_THOROUGH else READERS[:1]:
        for url in game.pages(event) if looks_at_all else [event.get_absolute_url()]:
            game.look(reader, url)
    if is_outdated:
        game.work()


@pytest.mark.parametrize("terms", TERMS[: 1 + IS_THOROUGH])
def test_no_page_waits_for_a_task(start, terms):
    game = Game(start, 0, terms)
    for name, number in BEFORE_THE_OPENING:
        act_and_look(game, name, number)
    game.wait(minutes=10)
    for expert in ("ann", "bo", "cy", "helper"):
        act_and_look(game, "forecast", 1, expert)
    game.wait(minutes=10)
    for name, number in WHILE_OPEN:
        act_and_look(game, name, number)
    game.wait(days=2)
    for event in game.season.tournament.events.unsettled().filter(condition_event=None):
        game.do("annul many", event)
    game.work()
    act_and_look(game, "finalise", 1)
    assert game.season.tournament.is_over


def test_every_move_is_tried():
    tried = {name for name, _ in BEFORE_THE_OPENING + WHILE_OPEN}
    assert MOVES.keys() - tried == {"forecast", "annul many", "finalise"}
