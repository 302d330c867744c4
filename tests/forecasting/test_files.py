import contextlib
import gzip
import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.contest import read_contest
from forecasting.files.labels import read_labels
from forecasting.files.layout import Layout
from forecasting.files.rows import Upload
from forecasting.units import WORST

EVENTS = "event,title,type,options,closes_at,outcome\na,Rain?,binary,,,yes\nb,Snow?,binary,,,no\n"
LONG = "expert,event,probability\nZoë,a,0.8\nZoë,b,0.1\nBo,a,0.4\n"
LABELS = "expert,item,area,label\nZoë,x,1.5,10\nBo,y,2,12.5\n"


def upload(content):
    return Upload("file.csv", content if isinstance(content, bytes) else content.encode())


def read(forecasts=LONG, events=EVENTS, **layout):
    contest = read_contest(upload(events), upload(forecasts), Layout(**layout))
    return dict(zip(contest.experts, (contest.losses().T / WORST).tolist(), strict=True))


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read the next sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


AS_SAVED = {
    "clean": LONG,
    "bom and crlf": "\ufeff" + LONG.replace("\n", "\r\n"),
    "utf-16 tabs": LONG.replace(",", "\t").encode("utf-16"),
    "cp1252 semicolons": LONG.replace(",", ";").replace(".", ",").encode("cp1252"),
    "gzip": gzip.compress(LONG.encode()),
    "title above": "Our contest\n\n" + LONG,
    "other headers": "Forecaster,Question,Forecast\nZoë,Rain?,80%\nzoë ,b,10 %\nBo,A,40%\nBo,b,NA\n",
    "bare percent": "expert,event,probability\nZoë,a,80\nZoë,b,10\nBo,a,40\n",
    "row per expert": "name,a,b\nZoë,80,10\nBo,40, \n",
    "row per event": "question,Zoë,Bo\na,0.8,0.4\nb,0.1,NA\n",
    "later row wins": LONG.replace("Zoë,a,0.8", "Zoë,a,0.3\nZoë,a,0.8"),
    "xlsx": workbook([["expert", "a", "b"], ["Zoë", 0.8, 0.1], ["Bo", 0.4, None]]),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_saved_reads_like_a_clean_one(content):
    assert read(content) == {"Zoë": [0.04, 0.01], "Bo": [0.36, 0.25]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("expert,event,probability\n", "no forecasts"),
        (LONG + "Bo,b,-0.01\n", "row 5, column “probability”: -0.01 is not a probability"),
        (LONG + "Bo,b,40\n", "above 1, in a file of probabilities"),
        (LONG + "Bo,b,maybe\n", "“maybe” is not a number"),
        (LONG + "Bo,z,0.5\n", "no event “z”"),
        (LONG + "Bo,b,0,5\n", "has 4 cells"),
        ("expert,event,probability\nBo,a,1\nBo,b,0\n", "only 0 and 1"),
        ("expert,event,probability,submitted_at\nBo,a,0.5,03/04/2027\n", "day or its month"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a CSV"),
        (gzip.compress(LONG.encode())[:-9], "cannot be read"),
    ],
)
def test_a_bad_file_names_its_cause(content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(content)


def test_all_bad_rows_are_reported_together():
    with pytest.raises(InvalidInput) as refusal:
        read(LONG + "Bo,b,x\nCy,q,0.5\n")
    assert [line.split(",")[1] for line in refusal.value.problems] == [" row 5", " row 6"]


def test_the_user_can_say_what_is_ambiguous():
    assert read("expert,event,probability\nBo,a,1\nBo,b,-1\n", scale="percent", blanks=("-1",)) == {
        "Bo": [0.9801, 0.25]
    }


def test_a_forecast_at_the_close_does_not_count():
    events = "event,closes_at,outcome\na,2020-01-01 12:00,1\n"
    forecasts = "expert,event,probability,submitted_at\nBo,a,0.9,2020-01-01 11:59\nBo,a,1,2020-01-01 12:00\n"
    assert read(forecasts, events) == {"Bo": [0.01]}


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 1000)
    with pytest.raises(InvalidInput, match="once unpacked"):
        read(gzip.compress(b"a" * 10_000))


def test_a_workbook_with_one_far_cell_is_refused_before_it_fills_the_memory():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "expert", 1
    book.save(file)
    with pytest.raises(InvalidInput, match="cells"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("Cy,z,,3", "row 4, column “area”: The number is missing"),
        ("Cy,z,big,3", "“big” is not a number"),
        ("Bo,y,2,3", "already labelled"),
        ("Cy,y,7,3", "other features on row 3"),
        ("Cy,z,1,1e99", "from 1e-15 to 1e15"),
    ],
)
def test_bad_labels_name_their_cause(extra, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_labels(upload(LABELS + extra))


def test_labels_with_decimal_commas():
    found = read_labels(upload(LABELS.replace(",", ";").replace(".", ",")))
    assert (found.features.tolist(), found.labels.tolist()) == ([[1.5], [2]], [10, 12.5])


RICH_EVENTS = (
    "event,type,options,closes_at,outcome,range_min,range_max,log_scale,group\n"
    "a,binary,,2020-01-02,yes,,,,g\nb,multiple_choice,x|y,2020-01-03,x,,,,g\n"
    "c,numeric,,2020-01-04,5,1,10,yes,\nd,date,,2020-01-04,2020-03-01,2020-02-01,2020-04-01,,\n"
)
RICH_FORECASTS = (
    "expert,event,option,probability,submitted_at,cdf\nBo,a,,0.5,2020-01-01,\n"
    f"Bo,b,x,0.3,2020-01-01,\nBo,b,y,0.7,2020-01-01,\nBo,c,,,2020-01-01,{'|'.join(['0.5'] * 201)}\n"
)
ODD_CELLS = st.sampled_from(
    ["", "nan", "inf", "1e999", "1e-999", "-0", "٣", '"', "\n", ",", "1,5", "100%", "x|x", "0001-01-01",
     "9999-12-31T23:59:59-23:00", "13/13/13", "annulled", "numeric", "a", "c", "expert", "1" * 5000]
) | st.text(max_size=6)  # fmt: skip
EDITS = st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), ODD_CELLS), max_size=3)


def edited(text, edits):
    rows = [line.split(",") for line in text.splitlines()]
    for row, column, cell in edits:
        rows[row % len(rows)][column % len(rows[0])] = cell
    return "\n".join(map(",".join, rows))


@given(EDITS, EDITS)
def test_fuzzed_contests_are_read_or_refused(event_edits, forecast_edits):
    with contextlib.suppress(InvalidInput):
        losses = read(edited(RICH_FORECASTS, forecast_edits), edited(RICH_EVENTS, event_edits))
        assert all(0 <= loss <= 1 for row in losses.values() for loss in row)


@given(EDITS)
def test_fuzzed_labels_are_read_or_refused(edits):
    with contextlib.suppress(InvalidInput):
        assert np.isfinite(read_labels(upload(edited(LABELS, edits))).labels).all()


@given(st.sampled_from(sorted(AS_SAVED)), st.integers(0, 10**4), st.binary(max_size=4))
def test_fuzzed_bytes_are_read_or_refused(name, place, junk):
    data = upload(AS_SAVED[name]).data
    place %= len(data)
    with contextlib.suppress(InvalidInput):
        assert all(len(row) == 2 for row in read(data[:place] + junk + data[place + 2 :]).values())


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("name,a,b\nZoë,80,10\nBo,40,20\nAverage,60,15\n", "row 4: It seems to sum up"),
        ("event,Zoë,Bo,Mean\na,80,40,60\nb,10,20,15\n", "column “Mean”: It seems to sum up"),
    ],
)
def test_a_sheet_s_own_summary_is_never_taken_for_an_expert(sheet, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(sheet)


def test_a_table_copied_from_a_chat():
    assert read(f"```csv\n{LONG}```\n", f"```\n{EVENTS}```") == read()


def test_thousands_points_in_a_file_with_semicolons():
    events = "event;type;range_min;range_max;outcome\nships;numeric;0;2.500;{}\n"
    assert read_contest(upload(events.format("1.234,5")), None).events[0].question.high == "2500"
    with pytest.raises(InvalidInput, match=r"could be 2\.5 or 2500"):
        read_contest(upload(events.format("")), None)


def test_a_column_of_remarks_is_named_and_can_be_left_out():
    labels = upload("expert,label,Remarks\nZoë,1,checked\nBo,2,\n")
    with pytest.raises(InvalidInput, match=r"“Remarks”.*--ignore"):
        read_labels(labels)
    assert read_labels(labels, ["Remarks"]).labels.tolist() == [1, 2]
