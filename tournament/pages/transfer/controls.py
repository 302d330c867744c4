"""The preview's controls: an answer to each doubt, and a way to change each part of a reading."""

from collections.abc import Iterator
from typing import Any

from django import forms
from msgspec.structs import replace

from forecasting.errors import InvalidInput
from forecasting.files.layout import IGNORE, Layout, RowRole, row_numbers, row_spans
from forecasting.files.reading import SHAPES, ColumnUse, Reading, words
from tournament.pages.forms import Form, ZonedForm
from tournament.pages.transfer.forms import SCALES, ZONE_HELP
from tournament.transfer import imports
from tournament.transfer.models import Import
from tournament.transfer.outcomes import NEEDS_A_REASON

_MOST_COLUMNS = 300
_OPEN = [("auto", "Work it out")]
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1254": "Turkish (cp1254)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (cp949)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "mac-roman": "Western European, Mac",
}
_ROW_LABELS: dict[RowRole, str] = {
    "ignore": "Rows to leave out",
    "outcome": "The row that gives the outcomes",
    "keep": "Odd rows to read as they are",
    "replace": "Rows that replace what was decided on the site",
}


def _choice(label: str, choices: Any, initial: object, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=choices, initial=initial, required=False, **options
    )


def _text(label: str, initial: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, initial=initial, required=False, help_text=help_text)


class FileControls(Form):
    """Each control starts at what the reader took. Only one that is changed becomes a setting."""

    def __init__(self, data: Any, reading: Reading, layout: Layout) -> None:
        super().__init__(data, prefix=imports.slot_of(reading))
        self.reading, self._layout = reading, layout
        self.holds = "people" if reading.kind == "roster" else reading.kind
        for number, doubt in enumerate(reading.doubts):
            answers = [(str(place), each.label) for place, each in enumerate(doubt.answers)]
            self.fields[f"doubt{number}"] = _choice(
                doubt.text, answers, None, widget=forms.RadioSelect
            )
        self._settings = dict(self._file_settings())
        self.fields |= self._settings
        roles = [("", "Not read"), *((role, _label(role)) for role in reading.roles)]
        shown = sorted(reading.columns, key=lambda column: column.role == "forecast")
        self._columns = {f"column{each.letter}": each for each in shown[:_MOST_COLUMNS]}
        for name, column in self._columns.items():
            self.fields[name] = _choice(column.name, roles, column.role)
        self.columns_not_shown = len(shown) - len(self._columns)

    def _file_settings(self) -> Iterator[tuple[str, forms.Field]]:
        reading, layout = self.reading, self._layout
        if reading.sheets:
            sheets = [("", "Work it out"), *((name, name) for name in reading.sheets)]
            yield "sheet", _choice("Sheet", sheets, reading.sheet)
        elif reading.encoding:
            encodings = {reading.encoding: reading.encoding} | _ENCODINGS
            hint = "Change it if the letters of names look wrong."
            yield "encoding", _choice("Encoding", encodings, reading.encoding, help_text=hint)
        yield (
            "header",
            forms.IntegerField(
                label="The header is in row",
                initial=reading.header_row,
                min_value=0,
                max_value=10**6,
                required=False,
            ),
        )
        for role, label in _ROW_LABELS.items():
            rows = row_spans(row for row, said in layout.rows.items() if said == role)
            if role == IGNORE or rows or (role == "outcome" and reading.shape == "row-per-expert"):
                yield role, _text(label, rows, "Such as 5, 9-12." * (role == IGNORE))
        if reading.kind != "roster":
            dates = [*_OPEN, ("dmy", "3 April"), ("mdy", "4 March")]
            yield "dates", _choice("03/04/2027 is", dates, layout.dates)
        if reading.kind == "forecasts":
            yield from self._forecast_settings()

    def _forecast_settings(self) -> Iterator[tuple[str, forms.Field]]:
        layout = self._layout
        shapes = [*_OPEN, *((shape, text.capitalize()) for shape, text in SHAPES.items())]
        yield "shape", _choice("The file has", shapes, self.reading.shape or layout.shape)
        scales = [*SCALES, ("each", "By expert")]
        yield "scale", _choice("Probabilities run", scales, layout.scale)
        hint = "Such as -0.01. Separate several with semicolons."
        yield "blanks", _text("Values that mean “no forecast”", "; ".join(layout.blanks), hint)
        if self.reading.shape != "long":
            hint = "Such as E..BB, or Q1..Q50, or Chance*. Separate several with semicolons."
            yield (
                "only",
                _text("Take forecasts only from the columns", "; ".join(layout.only), hint),
            )
            yield (
                "in_order",
                forms.BooleanField(
                    label="Match its events to the file of events by position",
                    initial=layout.in_order,
                    required=False,
                ),
            )

    def doubts(self) -> list[forms.BoundField]:
        return [self[f"doubt{number}"] for number in range(len(self.reading.doubts))]

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self._settings]

    def columns(self) -> list[tuple[ColumnUse, forms.BoundField]]:
        """Those of forecasts, which can be hundreds, are apart."""
        return [
            (each, self[name]) for name, each in self._columns.items() if each.role != "forecast"
        ]

    def forecast_columns(self) -> list[tuple[ColumnUse, forms.BoundField]]:
        return [
            (each, self[name]) for name, each in self._columns.items() if each.role == "forecast"
        ]

    def changes(self) -> dict[str, Any]:
        """A control that was not sent at all, but for a checkbox, is not changed."""
        return {
            name: self.cleaned_data[name]
            for name in self.changed_data
            if name in self.cleaned_data
            and (self.add_prefix(name) in self.data or name == "in_order")
        }

    def clean(self) -> None:
        for role in _ROW_LABELS.keys() & self.cleaned_data.keys():
            try:
                row_numbers(self.cleaned_data[role])
            except InvalidInput as error:
                self.add_error(role, str(error))

    def layout(self) -> Layout:
        layout, changes = self._layout, self.changes()
        for name, value in changes.items():
            if name in self._columns:
                layout = layout.told("column", f"{value or IGNORE}={self._columns[name].name}")
            elif name in _ROW_LABELS or name == "header":
                rows = {row: role for row, role in layout.rows.items() if role != name}
                layout = replace(layout, rows=rows).told(
                    "row", f"{name}={'' if value is None else value}"
                )
            elif name in ("blanks", "only"):
                layout = replace(
                    layout, **{name: tuple(filter(None, map(str.strip, value.split(";"))))}
                )
            elif name in self._settings:
                layout = replace(layout, **{name: value})
        for number, doubt in enumerate(self.reading.doubts):
            if place := changes.get(f"doubt{number}"):
                for setting in doubt.answers[int(place)].settings:
                    layout = layout.told(*setting)
        if changes.keys() & {"sheet", "encoding", "header"}:  # the columns will have other names
            rows = {} if "sheet" in changes else layout.rows
            layout = replace(layout, columns={}, only=(), rows=rows)
        return layout


def _label(role: str) -> str:
    text = words(role).removeprefix("the ")
    return text[0].upper() + text[1:]


class Controls(ZonedForm):
    """For all of an import's files."""

    reason = forms.CharField(
        label="Your reason for correcting results",
        help_text="It goes into the public ledger.",
        required=False,
        max_length=1000,
    )

    def __init__(self, data: Any, job: Import, readings: list[Reading]) -> None:
        self._layouts = imports.layouts_of(job)
        zone = self._layouts["main"].zone or "UTC"
        super().__init__(data, initial={"zone": zone, "reason": job.reason})
        doubts = (doubt.text for reading in readings for doubt in reading.doubts)
        self.asks_a_reason = any(NEEDS_A_REASON in text for text in doubts)
        self.fields["zone"].required, self.fields["zone"].help_text = False, ZONE_HELP
        self.parts = [
            FileControls(data, each, self._layouts[imports.slot_of(each)]) for each in readings
        ]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(part.is_valid() for part in self.parts)])

    def _new_zone(self) -> str:
        return self.cleaned_data["zone"] if "zone" in self.changed_data else ""

    def has_changed(self) -> bool:
        is_new = self._new_zone() or "reason" in self.changed_data
        return bool(is_new) or any(part.changes() for part in self.parts)

    def layouts(self) -> dict[str, Layout]:
        layouts = self._layouts | {
            imports.slot_of(part.reading): part.layout() for part in self.parts
        }
        # An answer can name the zone too, and one zone holds for both files.
        answered = [
            each.zone for slot, each in layouts.items() if each.zone != self._layouts[slot].zone
        ]
        zone = self._new_zone() or next(iter(answered), self._layouts["main"].zone)
        return {slot: replace(layout, zone=zone) for slot, layout in layouts.items()}
