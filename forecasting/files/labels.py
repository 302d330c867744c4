"""A panel's files: items with their features, and labels."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.cells import ROLES as FORECAST_ROLES
from forecasting.files.cells import experts_of_rows
from forecasting.files.numbers import is_blank, number_reader
from forecasting.files.rows import Upload
from forecasting.files.table import Column, Table, fold
from forecasting.regression.fitting import check_numbers
from forecasting.regression.methods import INTERCEPT
from forecasting.units import Floats

_ITEM_ROLES = {"item": ("item_id", "item_name", "name", "id")}
_LABEL_ROLES = {
    "expert": FORECAST_ROLES["expert"],
    "label": ("estimate", "rating", "value"),
    "item": ("item_id",),
}


@dataclass(frozen=True)
class Items:
    names: list[str]
    feature_names: list[str]
    features: Floats


@dataclass(frozen=True)
class Labels:
    """`experts`, `features` and `labels` have a row for each label."""

    experts: list[str]
    feature_names: list[str]
    features: Floats
    labels: Floats


def _numbers(table: Table, columns: list[Column]) -> Floats:
    read = number_reader((text for each in columns for text in each.values), table.has_semicolons)

    def number(text: str) -> float:
        if is_blank(text):
            raise InvalidInput("The number is missing.")
        value = float(read(text))
        if not 1 / limits.PANEL_MAGNITUDE <= abs(value) <= limits.PANEL_MAGNITUDE:
            check_numbers(np.array([value]))
        return value

    parsed = [np.array(table.parse(column, number, np.nan))[column.codes] for column in columns]
    table.problems.raise_any()
    return np.array(parsed).reshape(len(columns), len(table)).T


def _feature_columns(table: Table, others: Collection[Column | None]) -> list[Column]:
    """A column with no header is the row index that R and pandas write."""
    if not 0 < len(table) <= limits.PANEL_LABELS:
        raise InvalidInput(
            f"{table.name} needs from 1 to {limits.PANEL_LABELS:,} rows below its header."
        )
    columns = [column for column in table.columns if column not in others]
    if columns and columns[0] is table.columns[0] and not columns[0].header:
        del columns[0]
    if len(columns) > limits.PANEL_FEATURES:
        raise InvalidInput(f"{table.name} has more than {limits.PANEL_FEATURES} features.")
    taken = {INTERCEPT, ""}
    for column in columns:
        if fold(column.header) in taken or len(column.header) > limits.NAME_CHARACTERS:
            cause = f"Each feature needs a short name of its own, other than “{INTERCEPT}”."
            table.problems.add(table.header_row, column.header, cause)
        elif not any(re.search(r"\d", text) for text in column.values):
            cause = "A feature needs numbers. Delete this column, or leave it out (--ignore)."
            table.problems.add(table.header_row, column.header, cause)
        taken.add(fold(column.header))
    table.problems.raise_any()
    return columns


def read_items(upload: Upload) -> Items:
    table = Table(upload, _ITEM_ROLES)
    names = table.need("item")
    columns = _feature_columns(table, [names])
    seen: dict[str, int] = {}
    for index, row in enumerate(table.rows.tolist()):
        if not 0 < len(names[index]) <= limits.TITLE_CHARACTERS:
            cause = f"An item needs a name of 1 to {limits.TITLE_CHARACTERS} characters."
            table.problems.add(row, names.header, cause)
        elif (first := seen.setdefault(fold(names[index]), row)) != row:
            table.problems.add(row, names.header, f"“{names[index]}” is already on row {first}.")
    features = _numbers(table, columns)
    return Items(
        [names[index] for index in range(len(table))], [each.header for each in columns], features
    )


def read_labels(
    upload: Upload, ignore: Collection[str] = (), *, with_features: bool = True
) -> Labels:
    table = Table(upload, _LABEL_ROLES)
    who, label, item = table.need("expert"), table.need("label"), table.find("item")
    others = [who, label, item, *map(table.named, ignore)] if with_features else [*table.columns]
    columns = _feature_columns(table, others)
    names, owners = experts_of_rows(table, who)
    numbers = _numbers(table, [label, *columns])
    if item:
        _check_items(table, item, owners.tolist(), numbers[:, 1:].tolist())
    experts = [names[owner] for owner in owners]
    return Labels(experts, [column.header for column in columns], numbers[:, 1:], numbers[:, 0])


def _check_items(
    table: Table, item: Column, owners: list[int], features: list[list[float]]
) -> None:
    first_of_item: dict[str, int] = {}
    first_of_pair: dict[tuple[int, str], int] = {}
    for index, row in enumerate(table.rows.tolist()):
        name = fold(item[index])
        if name and (first := first_of_pair.setdefault((owners[index], name), index)) != index:
            cause = f"This expert already labelled “{item[index]}” on row {table.rows[first]}."
            table.problems.add(row, item.header, cause)
        elif name and features[first := first_of_item.setdefault(name, index)] != features[index]:
            cause = f"“{item[index]}” has other features on row {table.rows[first]}."
            table.problems.add(row, item.header, cause)
    table.problems.raise_any()
