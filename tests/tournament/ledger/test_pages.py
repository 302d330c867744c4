import io
import re

from forecasting.receipts.verify import verify
from tests.tournament.season import browser_of, text_of


def head_shown_to(reader, event):
    page = text_of(browser_of(reader).get(event.get_absolute_url()))
    return re.search(r"--entry (\d+) --head (\w+)", page)


def test_an_expert_finds_their_counted_forecast_in_the_ledger(season):
    season.play(ann=0.37)
    seq = season.tournament.ledger.get(kind="close").seq
    assert "<code>[370000]</code>" in text_of(browser_of("ann").get(f"{season.url}ledger/{seq}/"))


def test_an_expert_gets_a_head_that_pins_their_counted_forecast(season):
    entry, head = head_shown_to("ann", season.play(ann=0.37)).groups()
    verified = verify(io.BytesIO(season.export()), head=head, entry=int(entry))
    assert [each.forecast for each in verified.entry.forecasts] == [[370_000]]


def test_there_is_no_head_for_an_event_that_one_skipped(season):
    assert head_shown_to("bo", season.play(ann=0.37)) is None


def test_a_correction_an_annulment_and_a_take_back_are_told_apart(season):
    event = season.play()
    season.resolve(event, "no")
    season.resolve(event, action="take_back")
    season.resolve(event, "yes")
    season.resolve(event, action="annul")
    page = text_of(browser_of().get(f"{season.url}ledger/"))
    assert re.findall(r">\s?(Resolved|Result corrected|Result taken back|Annulled)", page) == [
        "Annulled",
        "Resolved",
        "Result taken back",
        "Result corrected",
        "Resolved",
    ]


def test_a_record_s_page_gives_its_reason(season):
    season.resolve(season.event(), action="annul", reason="Unclear <b>words</b>.")
    seq = season.tournament.ledger.get(kind="resolution").seq
    assert "Reason: Unclear &lt;b&gt;" in text_of(browser_of().get(f"{season.url}ledger/{seq}/"))
