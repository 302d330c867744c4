"""The selection rules, one to a file. A file that defines `RULE` is found here."""

import pkgutil
from collections.abc import Iterable, Mapping
from importlib import import_module

from forecasting.errors import InvalidInput
from forecasting.selection import Rule, Setting

DEFAULT_RULE = "fpl-elf"
DEFAULT_FINAL_RULE = "market"

_found: list[type[Rule]] = [
    import_module(f"{__name__}.{module.name}").RULE for module in pkgutil.iter_modules(__path__)
]
_found.sort(key=lambda rule: (rule.name != DEFAULT_RULE, not rule.is_live))
ALL_RULES = {rule.name: rule for rule in _found}
RULES = {rule.name: rule for rule in _found if rule.is_live}
"""Those that a real draw may use."""
PARAMETERS = {each.name: each for rule in _found for each in rule.parameters}
"""All that an organiser may set, on any rule."""


def rule_class(
    name: str, among: Mapping[str, type[Rule]] = RULES, field: str = "rule"
) -> type[Rule]:
    if name not in among:
        raise InvalidInput(f"The rule is one of {', '.join(among)}, not “{name}”.", field)
    return among[name]


def titles_taking(parameter: str) -> str:
    """The live rules that have this parameter, for a message or a label."""
    return " or ".join(rule.title for rule in RULES.values() if rule.takes(parameter))


def read_parameters(stated: Mapping[str, float | None]) -> dict[str, int]:
    """From fractions to millionths, without those that are None."""
    if unknown := stated.keys() - PARAMETERS.keys():
        raise InvalidInput(f"No rule has a parameter “{min(unknown)}”.")
    return {name: PARAMETERS[name].read(it) for name, it in stated.items() if it is not None}


def _taking(name: str, parameters: Iterable[str]) -> type[Rule]:
    rule = rule_class(name, ALL_RULES)
    if unknown := set(parameters) - rule.parameter_names():
        raise InvalidInput(f"The rule {name} has no parameter “{min(unknown)}”.")
    return rule


def make_rule(name: str, **parameters: int) -> Rule:
    """The rule called `name`, with its parameters as whole numbers.

    >>> make_rule("hedge", tolerance=10_000, prizes=3)
    Hedge(tolerance=10000, prizes=3)
    """
    return _taking(name, parameters)(**parameters)


def suited_rule(name: str, setting: Setting) -> Rule:
    """The rule called `name`, with the parameters that suit a contest.

    >>> suited_rule("fpl-elf-eps", Setting(rounds=80, experts=10))
    FplElfBandit(epsilon=500000)
    """
    return _taking(name, setting.chosen).suited_to(setting)
