"""The selection rules, one to a file. A file that defines `RULE` is found here."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module

from forecasting.errors import InvalidInput
from forecasting.selection import Rule, Setting

DEFAULT_RULE = "fpl-elf"

_found: list[type[Rule]] = [
    import_module(f"{__name__}.{module.name}").RULE for module in pkgutil.iter_modules(__path__)
]
_found.sort(key=lambda rule: (rule.name != DEFAULT_RULE, not rule.is_live))
ALL_RULES = {rule.name: rule for rule in _found}
RULES = {rule.name: rule for rule in _found if rule.is_live}
"""Those that a real draw may use."""


def rule_class(name: str, among: Mapping[str, type[Rule]] = RULES) -> type[Rule]:
    if name not in among:
        raise InvalidInput(f"The rule is one of {', '.join(among)}, not “{name}”.", "rule")
    return among[name]


def _taking(name: str, parameters: set[str]) -> type[Rule]:
    rule = rule_class(name, ALL_RULES)
    if unknown := parameters - rule.parameter_names():
        raise InvalidInput(f"The rule {name} has no parameter “{min(unknown)}”.")
    return rule


def make_rule(name: str, **parameters: int) -> Rule:
    """The rule called `name`, with its parameters as whole numbers.

    >>> make_rule("hedge", tolerance=10_000, prizes=3)
    Hedge(tolerance=10000, prizes=3)
    """
    return _taking(name, set(parameters))(**parameters)


def suited_rule(name: str, setting: Setting) -> Rule:
    """The rule called `name`, with the parameters that suit a contest.

    >>> suited_rule("fpl-elf-eps", Setting(rounds=80, experts=10))
    FplElfBandit(epsilon=500000)
    """
    if setting.epsilon == 0:
        raise InvalidInput("Epsilon is a probability above 0 and at most 1.", "epsilon")
    chosen = {each for each in ("epsilon", "tolerance") if getattr(setting, each) is not None}
    return _taking(name, chosen).suited_to(setting)
