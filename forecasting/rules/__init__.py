"""The selection rules, one to a file. A file that defines `RULE` is found here."""

import pkgutil
from importlib import import_module

from forecasting.errors import InvalidInput
from forecasting.selection import Rule

DEFAULT_RULE = "fpl-elf"

_found: list[type[Rule]] = [
    import_module(f"{__name__}.{module.name}").RULE for module in pkgutil.iter_modules(__path__)
]
RULES = {rule.name: rule for rule in sorted(_found, key=lambda rule: rule.name != DEFAULT_RULE)}


def rule_class(name: str) -> type[Rule]:
    if name not in RULES:
        raise InvalidInput(f"The rule is one of {', '.join(RULES)}, not “{name}”.", "rule")
    return RULES[name]


def make_rule(name: str, **parameters: int) -> Rule:
    """The rule called `name`, with its parameters as whole numbers.

    >>> make_rule("hedge", tolerance=10_000, prizes=3)
    Hedge(tolerance=10000, prizes=3)
    """
    rule = rule_class(name)
    if unknown := parameters.keys() - rule.parameter_names():
        raise InvalidInput(f"The rule {name} has no parameter “{min(unknown)}”.")
    return rule(**parameters)
