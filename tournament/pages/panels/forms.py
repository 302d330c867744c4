from collections.abc import Mapping
from typing import Any

from django import forms

from forecasting.files.items import Items
from forecasting.files.labels import read_items
from forecasting.files.numbers import typed_numbers
from forecasting.files.rows import Upload
from forecasting.regression.methods import Method, Model
from tournament.pages.change_forms import ChangeForm
from tournament.pages.forms import Form, ZonedForm, slug_for, text_area, time_field
from tournament.pages.transfer.forms import upload_of

EXAMPLE_ITEMS = {
    "constant": "item\nKiosk\nShop",
    "proportional": "item, area\nKiosk, 4\nShop, 35",
    "linear": "item, area, rooms\nKiosk, 4, 1\nShop, 35, 2",
}


class PanelForm(Form):
    title = forms.CharField(max_length=200)
    description = text_area(
        help_text="What should the experts estimate, and in what unit? Markdown."
    )
    model = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial="proportional",
        choices=[
            ("constant", "Constant: one number for all items"),
            ("proportional", "Proportional: a rate times one feature"),
            ("linear", "Linear: a base, plus a rate for each feature"),
        ],
    )
    is_public = forms.BooleanField(label="List it in public, with its result", required=False)


class NewPanelForm(PanelForm):
    slug = forms.CharField(
        label="Address",
        required=False,
        max_length=50,
        help_text="As in /p/ADDRESS/. Empty takes it from the title.",
    )
    field_order = ["title", "slug"]

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"] or slug_for(self.cleaned_data.get("title", "")))


class ItemsForm(Form):
    table = text_area(5, label="Type or paste a table")
    file = forms.FileField(label="Or upload one", required=False, help_text="CSV, TSV or XLSX.")

    def __init__(self, model: Model, *data: Any) -> None:
        super().__init__(*data)
        self.fields["table"].widget.attrs["placeholder"] = example = EXAMPLE_ITEMS[model]
        header = example.partition("\n")[0]
        self.fields["table"].help_text = f"A header such as “{header}”, then a row for each item."

    def items(self) -> Items:
        typed = Upload("The table", self.cleaned_data["table"].encode())
        return read_items(upload_of(self.cleaned_data["file"]) or typed)


class HandSizeForm(Form):
    each = forms.IntegerField(label="Items for each expert", min_value=1)


class HandForm(Form):
    items = forms.TypedMultipleChoiceField(
        coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, names: list[str], held: list[int]) -> None:
        super().__init__(data, initial={"items": held})
        self.fields["items"].choices = list(enumerate(names, 1))  # type: ignore[attr-defined]


class OpeningForm(ZonedForm):
    closes_at = time_field(label="Closes")

    def __init__(self, data: Any, methods: list[Method]) -> None:
        super().__init__(data)
        self._methods = {f"{method.name}/{method.loss}": method for method in methods}
        self.fields["method"] = forms.ChoiceField(
            choices=[(key, method.title) for key, method in self._methods.items()],
            initial=next(iter(self._methods)),
            widget=forms.RadioSelect,
        )
        self.order_fields(["method", "closes_at", "zone"])

    def method(self) -> Method:
        return self._methods[self.cleaned_data["method"]]


class NumbersForm(Form):
    """Numbers as people type them. All of them together settle what 1,234 means."""

    def __init__(self, data: Any, labels: Mapping[str, str], **options: Any) -> None:
        super().__init__(data, **options)
        for name, label in labels.items():
            widget = forms.TextInput({"inputmode": "decimal", "aria-label": label})
            self.fields[name] = forms.CharField(label=label, max_length=60, widget=widget)

    def numbers(self) -> dict[str, float]:
        plain = typed_numbers(list(self.cleaned_data.values()))
        return dict(zip(self.cleaned_data, map(float, plain), strict=True))


class LabelsForm(ChangeForm, NumbersForm):
    """An expert may have it open in two windows."""
