from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy

from forecasting import limits
from forecasting.files.rows import Upload
from tournament.pages.forms import Form, ZonedForm
from tournament.transfer.models import Import

SCALES = [
    ("auto", gettext_lazy("Work it out")),
    ("fraction", gettext_lazy("From 0 to 1")),
    ("percent", gettext_lazy("From 0 to 100")),
]
ZONE_HELP = "For times in a file that name no zone. A deadline with no time is the end of that day."


def upload_of(file: "UploadedFile[Any] | None") -> Upload | None:
    return Upload(file.name or "upload", file.read(limits.UPLOAD_BYTES + 1)) if file else None


class UploadForm(ZonedForm):
    kind = forms.ChoiceField(
        label="What do you have?",
        choices=Import.Kind.choices,
        initial=Import.Kind.CONTEST,
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        label="The file of events, outcomes or people",
        required=False,
        help_text="CSV, TSV or XLSX, up to 100 MB.",
    )
    forecasts = forms.FileField(
        label="The file of forecasts",
        required=False,
        help_text="Such as the responses to a form, or a model's forecasts. Give it alone if the "
        "events are here already, or if all are yes-or-no.",
    )
    field_order = ["kind", "file", "forecasts"]

    def __init__(self, data: Any, files: Any, *, zones: Sequence[str]) -> None:
        """`zones` are those of the tournament's earlier files."""
        super().__init__(data, files, initial={"zone": zones[0]} if len(zones) == 1 else {})
        self.fields["zone"].required, self.fields["zone"].help_text = False, ZONE_HELP


class OwnFileForm(Form):
    file = forms.FileField(
        label=gettext_lazy("Your file"), help_text=gettext_lazy("CSV, TSV or XLSX, up to 1 MB.")
    )
    scale = forms.TypedChoiceField(
        label=gettext_lazy("Its probabilities run"),
        choices=SCALES,
        required=False,
        empty_value="auto",
    )
