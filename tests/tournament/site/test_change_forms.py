from datetime import UTC, datetime

import pytest
from django import forms
from django.http import Http404, QueryDict
from django.test import RequestFactory
from django.utils import timezone

from forecasting.errors import InvalidInput
from tournament.events.models import Event
from tournament.pages.change_forms import ChangeForm, locked
from tournament.pages.forms import ZonedForm, text_area, time_field

NOON = datetime(2027, 6, 1, 12, 0, 30, tzinfo=UTC)
STORED = {"text": "A\nB", "is_on": True, "sizes": ["s"], "at": NOON}
SENT = {"text": "A\r\nB", "is_on": "on", "sizes": ["s"], "at": "2027-06-01T12:00", "zone": "UTC"}


class Example(ChangeForm, ZonedForm):
    text = text_area()
    is_on = forms.BooleanField(required=False)
    sizes = forms.MultipleChoiceField(choices=[("s", "Small"), ("l", "Large")], required=False)
    at = time_field(required=False)

    def facts(self):
        return self.initial.get("facts", {})


def sent(meanwhile, page=None, **typed):
    data = QueryDict(mutable=True)
    shown = (page or Example(initial=STORED)).shown
    for name, value in (SENT | {"shown": shown} | typed).items():
        data.setlist(name, value if isinstance(value, list) else [value])
    form = Example(data, initial=STORED | meanwhile)
    form.is_valid()
    return form


@pytest.mark.parametrize(
    "meanwhile",
    [
        {},
        {"text": "C", "is_on": False, "sizes": ["l", "s"], "at": NOON.replace(day=9)},
        {"text": "", "sizes": [], "at": None},
    ],
)
def test_a_field_that_was_left_alone_takes_what_is_stored_by_then(meanwhile):
    form = sent(meanwhile)
    assert (form.errors, form.cleaned_data) == ({}, STORED | meanwhile | {"zone": "UTC"})


def test_a_field_changed_in_both_places_shows_both_values_and_keeps_what_was_typed():
    form = sent({"text": "<Theirs>", "sizes": ["l"]}, text="Mine", sizes=[], is_on=[])
    assert [it[:3] for it in form.clashes] == [("Text", "<Theirs>", "Mine"), ("Sizes", "Large", "")]
    assert "Nothing was saved" in form.non_field_errors()[0]
    assert "&lt;Theirs&gt;" in str(form)
    assert (form["text"].value(), form["is_on"].value()) == ("Mine", False)


@pytest.mark.parametrize(("answer", "text"), [("stored", "Theirs"), ("typed", "Mine")])
def test_the_answer_decides(answer, text):
    asking = sent({"text": "Theirs"}, text="Mine")
    form = sent({"text": "Theirs"}, asking, text="Mine", **{"shown-text": answer})
    assert (form.errors, form.cleaned_data["text"]) == ({}, text)


def test_an_answer_does_not_cover_a_change_that_came_after_the_question():
    asking = sent({"text": "Theirs"}, text="Mine")
    form = sent({"text": "Third"}, asking, text="Mine", **{"shown-text": "typed"})
    assert [it.stored for it in form.clashes] == ["Third"]


def test_the_same_change_in_both_places_needs_no_question():
    assert sent({"text": "Same"}, text="Same").is_valid()


def test_a_changed_fact_is_shown_once():
    meanwhile = {"facts": {"Close": NOON}}
    asking = sent(meanwhile)
    assert (asking.is_valid(), asking.changed_facts) == (
        False,
        [("Close", "", "1 Jun 2027, 12:00 UTC")],
    )
    assert sent(meanwhile, asking).is_valid()


def test_another_zone_changes_the_times_that_were_left_alone():
    assert sent({}, zone="Asia/Tokyo").cleaned_data["at"] == NOON.replace(hour=3, second=0)
    assert [it.label for it in sent({"at": None}, zone="Asia/Tokyo").clashes] == ["At"]


def test_a_reader_whose_zone_changed_meanwhile_moves_no_time():
    page = Example(initial=STORED).shown
    with timezone.override("Asia/Tokyo"):
        assert sent({}, shown=page).cleaned_data["at"] == NOON


@pytest.mark.parametrize("shown", ["e30", "é", "x"])
def test_a_record_that_cannot_be_read_is_refused(shown):
    with pytest.raises(InvalidInput, match="too old"):
        sent({}, shown=shown)


def test_locking_reloads_a_row_and_misses_a_deleted_one(season):
    event, request = season.event(publish=False), RequestFactory().post("/")
    Event.objects.update(title="Newer")
    with locked(request, event):
        assert event.title == "Newer"
    Event.objects.all().delete()
    with pytest.raises(Http404), locked(request, event):
        pass
