"""Two organisers and four experts act at random through the pages, often on stale forms."""

import pytest
from hypothesis import settings

from tests.tournament.at_random.moves import EXPERTS, MOVES
from tests.tournament.at_random.playing import READERS, TERMS, Game, Window
from tests.tournament.at_random.stored import check_the_end, check_the_points
from tests.tournament.events.steps import later
from tests.tournament.season import account

STEPS = 30


def some_move(dice, event):
    """Usually one that suits an event, and now and then any."""
    suited = [name for name, move in MOVES.items() if event.status in move.suits]
    weights = [4 if len(MOVES[name].suits) < 5 else 1 for name in suited]
    return dice.choices(suited, weights)[0] if dice.random() < 0.9 else dice.choice(list(MOVES))


def step(game, held):
    dice, event = game.dice, game.dice.choice(game.events())
    name = some_move(dice, event)
    if dice.random() < 0.6:
        held.append(window := Window(game, name, event, also=dice.choice([event, *game.events()])))
        rivals = [it for it in window.move.by if it != window.by] or [window.by]
        on_that_page = [it for it, move in MOVES.items() if move.page == window.move.page]
        if dice.random() < 0.8:
            game.do(dice.choice([name, dice.choice(on_that_page)]), event, dice.choice(rivals))
        else:
            game.do(some_move(dice, event), event)
    else:
        game.do(name, event)
    if event.status == "open":
        game.do("forecast", event)
    for window in held:
        while window.is_open and dice.random() < 0.6:
            window.send()
    return event


def finish(game):
    game.do("approve", game.events()[0])
    game.season.clock.move_to(max(later(), *(it.closes_at for it in game.events())))
    game.wait(seconds=1)
    for name in ("organiser", "helper", *EXPERTS):  # the sign-ins may have run out
        game.browser(name).force_login(account(name))
    game.work()
    for event in game.events():
        event.refresh_from_db()
        if event.status == "closed":
            game.do("resolve", event)
    game.work()
    assert game.do("finalise", event)


@pytest.mark.parametrize("seed", range(settings().max_examples // 30))
def test_nothing_fails_or_is_lost_and_the_money_adds_up(start, seed):
    game, held = Game(start, seed, TERMS[seed % len(TERMS)]), []
    dice = game.dice
    for _ in range(STEPS * (1 + seed // len(TERMS) % 3)):
        event = step(game, held)
        for url in [event.get_absolute_url(), *game.pages(event)[:2]]:
            game.look(dice.choice(READERS), url)
        check_the_points(game.season.tournament)
        game.wait(minutes=dice.randint(1, 6))
        if dice.random() < 0.3:
            game.work()
    finish(game)
    for window in held:
        if window.is_open:
            window.send()
    game.work()
    check_the_end(game.season)
