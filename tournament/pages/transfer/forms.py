from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from forecasting import limits
from forecasting.files.layout import Layout
from forecasting.files.rows import Upload
from tournament.pages.forms import Form
from tournament.transfer.models import Import

_ROLES = {
    "expert": "Experts",
    "event": "Events",
    "probability": "Probabilities",
    "submitted_at": "Times",
    "outcome": "Outcomes",
}


def upload_of(file: "UploadedFile[Any] | None") -> Upload | None:
    return Upload(file.name or "upload", file.read(limits.UPLOAD_BYTES + 1)) if file else None


class UploadForm(Form):
    kind = forms.ChoiceField(label="What do you have?", choices=Import.Kind.choices)
    file = forms.FileField(
        label="The file of events, outcomes or addresses",
        required=False,
        help_text="CSV, TSV or XLSX, up to 100 MB.",
    )
    forecasts = forms.FileField(
        label="For a past contest, the file of forecasts",
        required=False,
        help_text=(
            "A row for each forecast, for each expert or for each event. It can also stand alone."
        ),
    )


class LayoutForm(Form):
    shape = forms.ChoiceField(
        label="The forecasts file has",
        choices=[
            ("auto", "Work it out"),
            ("long", "A row for each forecast"),
            ("row-per-expert", "A row for each expert"),
            ("row-per-event", "A row for each event"),
        ],
    )
    in_order = forms.BooleanField(
        label="Match its events to the events file by position, not by name", required=False
    )
    blanks = forms.CharField(
        label="Values that mean “no forecast”",
        required=False,
        help_text="Such as -0.01. Separate several with spaces.",
    )
    scale = forms.ChoiceField(
        label="Probabilities run",
        choices=[
            ("auto", "Work it out"),
            ("fraction", "From 0 to 1"),
            ("percent", "From 0 to 100"),
        ],
    )
    dates = forms.ChoiceField(
        label="03/04/2027 is",
        choices=[("auto", "Work it out"), ("dmy", "3 April"), ("mdy", "4 March")],
    )

    def __init__(self, data: Any, job: Import) -> None:
        layout = job.layout
        super().__init__(
            data, initial=layout | layout["columns"] | {"blanks": " ".join(layout["blanks"])}
        )
        headers = [(header, header[:60]) for header in job.report.get("columns", [])]
        if not job.forecasts_name:
            self.fields = {"dates": self.fields["dates"]}
            return
        for role, words in _ROLES.items():
            self.fields[role] = forms.ChoiceField(
                label=f"{words} are in the column",
                choices=[("", "Work it out"), *headers],
                required=False,
            )
        self.fields["ignore"] = forms.MultipleChoiceField(
            label="Leave out the columns", choices=headers, required=False
        )

    def layout(self) -> Layout:
        data = dict(self.cleaned_data)
        columns = {role: header for role in _ROLES if (header := data.pop(role, ""))}
        lists: dict[str, Any] = {
            "blanks": tuple(data.get("blanks", "").split()),
            "ignore": tuple(data.get("ignore", ())),
        }
        return Layout(columns=columns, **data | lists)
