"""The options that choose a rule and its parameters."""

import argparse
from decimal import Decimal, InvalidOperation

from forecasting.rules import ALL_RULES, DEFAULT_RULE, suited_rule
from forecasting.selection import Rule, Setting
from forecasting.units import optional_millionths


def whole(text: str) -> int:
    number = int(text)
    if number < 0:
        raise argparse.ArgumentTypeError(f"{text} is below 0")
    return number


def amount(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise argparse.ArgumentTypeError(f"{text} is not an amount") from None


def add_rule(parser: argparse.ArgumentParser, names: list[str] | None = None) -> None:
    parser.add_argument(
        "--mechanism",
        choices=names or list(ALL_RULES),
        default=DEFAULT_RULE,
        help="top-score is not truthful (default: %(default)s)",
    )
    parser.add_argument(
        "--epsilon", type=float, help="fpl-elf-eps: the chance that a round explores"
    )
    parser.add_argument(
        "--tolerance", type=float, help="hedge: how far a best report may be from the belief"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole, default=0, help="the same seed gives the same result (default: 0)"
    )


def rule_from(options: argparse.Namespace, rounds: int, experts: int) -> Rule:
    epsilon, tolerance = map(optional_millionths, (options.epsilon, options.tolerance))
    return suited_rule(options.mechanism, Setting(max(1, rounds), experts, 1, epsilon, tolerance))
