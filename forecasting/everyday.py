"""The usual work, in the units that people use. `import forecasting` gives these functions.

Losses are `losses[event, expert]`, from 0 (perfect) to 1 (the worst). A list of lists, an array and
a data frame all do. Bad input raises `InvalidInput`, which is a `ValueError`.
"""

from collections.abc import Mapping
from decimal import Decimal
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from forecasting.errors import InvalidInput
from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload
from forecasting.lab.advice import Advice, advise
from forecasting.lab.lies import Lies, YesOrNo, hindsight_lies
from forecasting.odds import Odds, rule_odds
from forecasting.prizes import check_prizes, split_by_bankroll
from forecasting.randomness import Simulation
from forecasting.regret import Replay, replay
from forecasting.rules import DEFAULT_FINAL_RULE, DEFAULT_RULE, read_parameters, suited_rule
from forecasting.rules.market import Market
from forecasting.selection import Rule, Setting
from forecasting.units import WORST, Floats, Ints, amount_of, hundredths, loss_matrix


def binary_losses(probabilities: ArrayLike, happened: ArrayLike) -> Floats:
    """The squared error of each forecast on yes-or-no events.

    Parameters:
        probabilities: `[event, expert]`, from 0 to 1. NaN is no forecast, and scores as 0.5.
        happened: for each event, whether it did.

    >>> binary_losses([[0.75, float("nan")], [0.0, 1.0]], happened=[True, False]).tolist()
    [[0.0625, 0.25], [0.0, 1.0]]
    """
    said, outcomes = np.asarray(probabilities, dtype=float), np.asarray(happened)
    if said.ndim != 2 or outcomes.shape != said.shape[:1]:
        raise InvalidInput("Give a row of probabilities and an outcome for each event.")
    if ((said < 0) | (said > 1)).any():
        raise InvalidInput("Every probability must lie between 0 and 1.")
    if not np.isin(outcomes, (0, 1)).all():
        raise InvalidInput("Every outcome must be True or False.")
    return (np.nan_to_num(said, nan=0.5) - outcomes.astype(float)[:, None]) ** 2


def read_losses(
    events: str | PathLike[str], forecasts: str | PathLike[str]
) -> tuple[list[str], Floats]:
    r"""The experts' names and their losses, from the two files that the commands take.

    Parameters:
        events: the file of events and their outcomes. Those in a group make one row.
        forecasts: the file of forecasts, on events of any type.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     events, forecasts = Path(folder, "events.csv"), Path(folder, "forecasts.csv")
    ...     _ = events.write_text("event,outcome\nrain,yes\n")
    ...     _ = forecasts.write_text("name,rain\nAda,80%\nBo,40%\n")
    ...     read_losses(events, forecasts)
    (['Ada', 'Bo'], array([[0.04, 0.36]]))
    """
    contest = read_contest(Upload.from_path(Path(events)), Upload.from_path(Path(forecasts)))
    return contest.experts, contest.losses() / WORST


def final_bankrolls(losses: ArrayLike, stake: float | None = None) -> Floats:
    """Each expert's points in the market, from 1,000 at the start.

    Parameters:
        losses: `[event, expert]`, with the events in the order of their due dates.
        stake: above 0 and at most 0.9. By default it suits the number of events.

    >>> final_bankrolls([[0.04, 0.36]], stake=0.5).round().tolist()
    [1080.0, 920.0]
    """
    matrix = loss_matrix(losses)
    return _market(matrix, stake).bankrolls(matrix).points


def split_purse(
    losses: ArrayLike,
    purse: Decimal | float,
    least_prize: Decimal | float = 0,
    stake: float | None = None,
    seed: int | None = None,
) -> list[Decimal]:
    """What each expert is paid by bankroll. The amounts add up to the purse exactly.

    Parameters:
        losses: `[event, expert]`, with the events in the order of their due dates.
        purse: the whole prize, with at most two decimals.
        least_prize: if above 0, a draw rounds each share to lots of at least this much.
        stake: as for `final_bankrolls`.
        seed: for that draw. To draw real money with a receipt, use `truecast draw`.

    >>> split_purse([[0.04, 0.36]], purse=500)
    [Decimal('286.00'), Decimal('214.00')]
    """
    matrix = loss_matrix(losses)
    whole, least = (hundredths(Decimal(str(amount))) for amount in (purse, least_prize))
    check_prizes("split", [whole], least)
    bankrolls = _market(matrix, stake).bankrolls(matrix)
    return list(map(amount_of, split_by_bankroll(bankrolls, whole, least, Simulation(seed))))


def final_odds(
    losses: ArrayLike,
    rule: str = DEFAULT_FINAL_RULE,
    draws: int | None = None,
    seed: int = 0,
    **parameters: float,
) -> Odds:
    """Each expert's chance of first place, with its standard error, and the rule's edge.

    Parameters:
        losses: `[event, expert]`.
        rule: its name, such as "market", "knockout" or "fpl-elf".
        draws: how many to simulate if the rule has no formula. By default, a second's worth.
        seed: the same seed gives the same result.
        parameters: the rule's own, such as `stake=0.5`.

    >>> odds = final_odds([[0.1, 0.3, 0.3]] * 60, "knockout", draws=20_000)
    >>> odds.chances.round(1).tolist(), round(odds.edge, 1)
    ([0.9, 0.0, 0.0], 0.9)
    """
    matrix = loss_matrix(losses)
    return rule_odds(_rule(rule, matrix, parameters), matrix, Simulation(seed), draws)


def expected_regret(
    losses: ArrayLike,
    rule: str = DEFAULT_RULE,
    runs: int = 1000,
    seed: int = 0,
    **parameters: float,
) -> Replay:
    """How much more the experts selected event by event would lose than the best one does.

    Parameters:
        losses: `[event, expert]`. Each outcome is known before the next event.
        rule: its name, as for `final_odds`.
        runs: how many seasons to simulate.
        seed: the same seed gives the same result.
        parameters: the rule's own.

    >>> result = expected_regret([[0.1, 0.3, 0.3]] * 60, "market")
    >>> round(result.regret), round(result.raffle_regret)
    (1, 8)
    """
    matrix = loss_matrix(losses)
    return replay(_rule(rule, matrix, parameters), matrix, Simulation(seed), runs)


def measure_lies(
    probabilities: ArrayLike,
    happened: ArrayLike,
    stake: float | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Lies | None:
    """How far from their forecasts experts with hindsight would have done best in the market.

    Parameters:
        probabilities: as for `binary_losses`. With no forecast at all, the result is None.
        happened: as for `binary_losses`.
        stake: as for `final_bankrolls`.
        samples: how many forecasts to try. By default 200, or fewer in a very large contest.
        seed: the same seed tries the same forecasts.

    >>> lies = measure_lies([[0.8, 0.4], [0.3, 0.6]], happened=[True, False])
    >>> lies.sampled, lies.largest_lie
    (4, 0.022)
    """
    matrix = loss_matrix(binary_losses(probabilities, happened))
    events = zip(np.asarray(probabilities, dtype=float), np.asarray(happened), strict=True)
    asked = [YesOrNo(row, said, bool(outcome)) for row, (said, outcome) in enumerate(events)]
    return hindsight_lies(_market(matrix, stake), matrix, asked, seed, samples=samples)


def compare_rules(experts: int, events: int, seed: int = 0) -> Advice:
    """What each rule would do in a simulated tournament, and which to choose.

    Parameters:
        experts: how many will enter.
        events: how many will count.
        seed: the same seed gives the same result.

    >>> compare_rules(experts=30, events=50)["recommended"]
    'market'
    """
    return advise(experts, events, seed)


def _setting(losses: Ints, parameters: Mapping[str, float | None]) -> Setting:
    return Setting(len(losses), losses.shape[1], chosen=read_parameters(parameters))


def _rule(name: str, losses: Ints, parameters: dict[str, float]) -> Rule:
    return suited_rule(name, _setting(losses, parameters))


def _market(losses: Ints, stake: float | None) -> Market:
    return Market.suited_to(_setting(losses, {"stake": stake}))
