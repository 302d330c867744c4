import argparse
import secrets
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

from forecasting.errors import BeaconUnavailable, InvalidInput
from forecasting.prizes import PrizeKind
from forecasting.receipts import beacon
from forecasting.receipts.receipt import Inputs, Purse, hold_draw, write_receipt
from forecasting.rules import RULES
from forecasting.terms import Terms
from forecasting.units import amount_of, hundredths, optional_millionths
from tournament.commands import file_options, rule_options
from tournament.commands.output import (
    add_json_option,
    new_file,
    print_json,
    print_table,
    progress_bar,
    say,
)
from tournament.environment import read_environment


def configure(parser: argparse.ArgumentParser) -> None:
    file_options.add_files(parser)
    rule_options.add_rule(parser, [name for name, rule in RULES.items() if not rule.is_bandit])
    parser.add_argument(
        "--receipt", type=Path, required=True, help="the file to write; it must not exist"
    )
    parser.add_argument(
        "--prize",
        type=rule_options.amount,
        action="append",
        default=[],
        metavar="AMOUNT",
        help="a prize, first prize first; or the whole purse",
    )
    parser.add_argument("--prize-kind", choices=get_args(PrizeKind), default="ranked")
    parser.add_argument(
        "--beacon-round",
        type=int,
        metavar="N",
        help="a drand round that you announced, with the inputs hash, before it was due",
    )
    parser.add_argument(
        "--announce",
        action="store_true",
        help="draw nothing: print the inputs hash and a round to announce",
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> None:
    contest, lotteries, losses = file_options.scored_contest(options)
    if options.epsilon is not None:
        raise InvalidInput("Epsilon applies only to bandit mode, which has to be run live.")
    terms = Terms(
        rule=options.mechanism,
        tolerance=optional_millionths(options.tolerance),
        unit="units",
        prize_kind=options.prize_kind,
        prizes=tuple(map(hundredths, options.prize)),
    )
    rule, purse = (
        terms.draw_rule("final", len(contest.experts)),
        Purse(terms.prize_kind, terms.prizes),
    )
    if terms.prize_kind == "no-draw":
        purse = Purse(
            purse.kind, purse.amounts, len(contest.events), tuple(contest.total_losses().tolist())
        )
    uses_beacon = options.announce or options.beacon_round is not None
    pool = list(range(1, len(contest.experts) + 1))
    inputs = Inputs(
        "contest",
        rule.name,
        asdict(rule),
        pool,
        lotteries,
        purse,
        uses_beacon,
        tuple(contest.experts),
    )
    if options.announce:
        _announce(options, inputs.digest(losses))
        return

    with new_file(options.receipt, replace=False) as file, progress_bar("Drawing") as progress:
        published = _beacon_round(options.beacon_round) if uses_beacon else None
        # With a beacon there is no secret: one chosen after the round could be chosen to win.
        secret = bytes(32) if published else secrets.token_bytes(32)
        outcome, _ = hold_draw(inputs, losses, secret, published, progress)
        file.write(write_receipt(inputs, losses, secret, published, outcome))

    ranking = [contest.experts[entry - 1] for entry in outcome.ranking]
    prizes = {name: amount_of(award) for name, award in zip(ranking, outcome.awards, strict=False)}
    if options.json:
        print_json(
            {
                "ranking": ranking,
                "prizes": prizes,
                "inputs_hash": inputs.digest(losses),
                "beacon": uses_beacon,
            }
        )
        return
    say(f"{rule.label()}: {len(ranking):,} experts, {len(lotteries):,} lotteries.")
    print_table(
        ["Place", "Expert", "Prize"],
        [(place, name, prizes.get(name, "")) for place, name in enumerate(ranking, 1)],
        2,
    )
    say(f"The receipt is in {options.receipt}. Anyone can check it with `truecast verify`.")
    if not published:
        say(
            "It proves the arithmetic, not that you drew only once. For that, start with "
            "--announce."
        )


def _announce(options: argparse.Namespace, inputs_hash: str) -> None:
    number = options.beacon_round or beacon.round_for(datetime.now(UTC) + timedelta(hours=1))
    due = beacon.due_at(number)
    if due <= datetime.now(UTC):
        raise InvalidInput(f"Round {number} is already public, so it is too late to announce it.")
    if options.json:
        print_json({"inputs_hash": inputs_hash, "beacon_round": number, "due_at": due})
        return
    say(f"Inputs hash:  {inputs_hash}\ndrand round:  {number}, due {due:%Y-%m-%d %H:%M:%S} UTC")
    say(
        f"Publish both before then. Afterwards, run this again with --beacon-round {number} "
        "in place of --announce."
    )


def _beacon_round(number: int) -> beacon.BeaconRound:
    if (due := beacon.due_at(number)) > datetime.now(UTC):
        raise BeaconUnavailable(f"Round {number} is not due until {due:%Y-%m-%d %H:%M:%S} UTC.")
    return beacon.fetch(read_environment().drand_relay, number)
