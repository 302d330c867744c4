"""A site that a release left in mid-season is upgraded, and its seasons are finished.

The scripts in upgrade/ play the two halves, and these tests compare what they read:
`before` the upgrade, once it is `upgraded`, and when the seasons are `finished`.
"""

import contextlib
import functools
import io
import json
from decimal import Decimal

import pytest

from forecasting.receipts.verify import verify
from tests.support import stranger
from tests.support.loopback import DRAND_ROUNDS, drand_relay
from tests.support.released import RELEASES
from tests.support.services import Postgres, postgres_programs
from tests.system.upgrade.upgrading import Upgrade, Upgrader

QUICK = [Upgrade("0.1.0", "sqlite", "sqlite"), Upgrade("0.2.0", "sqlite", "postgres")]
UPGRADES = [
    *QUICK,
    Upgrade("0.1.0", "sqlite", "postgres"),
    Upgrade("0.1.0", "postgres", "sqlite"),
    Upgrade("0.1.0", "postgres", "postgres", by_way_of="0.2.0"),
    Upgrade("0.2.0", "sqlite", "sqlite"),
    Upgrade("0.2.0", "postgres", "sqlite"),
    Upgrade("0.2.0", "postgres", "postgres"),
]

WORKED_OUT = {"crowd", "price", "price_change", "forecasters", "truthfulness", "hindsight_lies"}
WORKED_OUT |= {"count", "results"}  # a series' table
"""These follow from what is stored, and a later version may show them otherwise."""
STANDING = ("entry", "answered", "selected", "mean_loss", "bankroll")
REPAIRED = ("deserted", "rigged")


def marked(upgrades):
    return [pytest.param(it, marks=() if it in QUICK else pytest.mark.long) for it in upgrades]


def starting_from(release):
    upgrades = marked(it for it in UPGRADES if it.release == release)
    return pytest.mark.parametrize("site", upgrades, ids=str, indirect=True)


@pytest.fixture(scope="module")
def upgrader(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        postgres = functools.cache(lambda: stack.enter_context(Postgres()))

        def new_database(kind):
            if kind == "sqlite":
                return ""
            if not postgres_programs():
                pytest.skip("PostgreSQL is not installed.")
            return postgres().new_database()

        relay = stack.enter_context(drand_relay(DRAND_ROUNDS))
        yield Upgrader(tmp_path_factory, relay, new_database)


@pytest.fixture(scope="module", params=marked(UPGRADES), ids=str)
def site(request, upgrader):
    return upgrader.upgraded(request.param)


def differences(old, new, where=()):
    """What is lost or changed, and where. A later version may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - WORKED_OUT:
            yield from differences(old[key], new.get(key, "(gone)"), (*where, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, (*where, place))
    elif old != new:
        yield where, old, new


def published_before_and(site, later):
    """Each tournament's slug, with what it had published before and has published since."""
    return [(slug, it, later["published"][slug]) for slug, it in site.before["published"].items()]


def kinds_of_record(published):
    return [json.loads(line)["body"]["kind"] for line in published["export"].splitlines()[:-1]]


def receipt_of(site, slug, number):
    return json.loads(site.finished["published"][slug]["receipts"][str(number)])


def at_the_end(site, who, path):
    return site.finished["stored"][f"{who}: {path}"]


def test_every_release_is_upgraded_from():
    assert {it.release for it in QUICK} == RELEASES.keys()


def test_everyone_reads_what_they_stored(site):
    """Terms, entries, invites, events, forecasts, reasons, comments and a panel, sealed or not."""
    assert list(differences(site.before["stored"], site.upgraded["stored"])) == []


def records_and_names(export):
    """Exports now leave out the name of an applicant, as "late" is."""
    *records, end = export.splitlines()
    return records, [name.replace("late", "Applicant") for name in json.loads(end)["names"]]


def test_the_upgrade_changes_no_export_or_receipt(site):
    for slug, old, new in published_before_and(site, site.upgraded):
        assert new["receipts"] == old["receipts"], slug
        if slug not in REPAIRED:
            assert records_and_names(new["export"]) == records_and_names(old["export"]), slug


def test_the_upgrade_changes_no_loss_or_bankroll(site):
    for slug, old, new in published_before_and(site, site.upgraded):
        assert new["standings"].keys() == old["standings"].keys(), slug
        for name, standing in old["standings"].items():
            figures = {key: standing[key] for key in STANDING if key in standing}
            shown = {key: new["standings"][name][key] for key in figures}
            assert shown == pytest.approx(figures, abs=1e-9), (slug, name)


def test_old_markdown_is_shown_rendered_before_any_background_work(site):
    bold = {
        "/t/market/": ["market's description"],
        "/t/market/e/1/": ["criteria of 1", "description of 1"],
        "/t/market/e/3/": ["edited criteria", "description of 3"],
        "/t/market/forecast/": ["edited criteria", "criteria of 4"],
        "/t/class/": ["class's description"],
        "/t/contest/e/1/": ["imported description"],
        "/p/panel/": ["panel's description"],
    }
    shown = {
        page: [it for it in words if f"<strong>{it}</strong>" in site.markdown[page]]
        for page, words in bold.items()
    }
    assert shown == bold


def test_html_in_an_old_text_stays_text(site):
    assert "&lt;b&gt;Not bold.&lt;/b&gt;" in site.markdown["/t/market/"]


def test_old_records_and_receipts_stay_as_the_seasons_go_on(site):
    for slug, old, new in published_before_and(site, site.finished):
        records = old["export"].splitlines()[:-1]
        assert new["export"].splitlines()[: len(records)] == records, slug
        assert old["receipts"].items() <= new["receipts"].items(), slug


def test_each_export_verifies_against_a_head_from_before(site):
    for slug, old, new in published_before_and(site, site.finished):
        end = json.loads(old["export"].splitlines()[-1])
        verified = verify(io.BytesIO(new["export"].encode()), head=end["head"])
        assert (verified.pinned_records, verified.pending_draws) == (end["records"], 0), slug
        stranger.check_export(new["export"].encode())
        for receipt in new["receipts"].values():
            verify(io.BytesIO(receipt.encode()))


def test_a_finished_tournament_and_its_copy_stay_as_they_were(site):
    for slug in ("done", "copy"):
        assert (
            site.finished["published"][slug]["export"] == site.before["published"][slug]["export"]
        )
        payouts = site.before["stored"][f"organiser: {slug}/payouts/"]
        assert list(differences(payouts, at_the_end(site, "organiser", f"{slug}/payouts/"))) == []


def test_each_season_reaches_a_final_that_pays_its_prizes(site):
    """Only two in the cup answered enough to win."""
    paid = {}
    for slug in ("cup", "bandit", "market", "class", "contest"):
        payouts = at_the_end(site, "organiser", f"{slug}/payouts/")
        assert payouts["is_final"], slug
        paid[slug] = sum(Decimal(it["prize"]) for it in payouts["owed"])
    assert paid == {"cup": 30 + 20, "bandit": 10, "market": 700, "class": 0, "contest": 50}


def test_the_final_keeps_its_rule_and_gets_the_fixes(site):
    """Cy answered 1 event, and Idle none. Event 1 is due after 2, 3 and 4."""
    inputs = receipt_of(site, "cup", 0)["inputs"]
    assert (inputs["rule"], inputs["pool"]) == ("fpl-elf", [1, 2])
    assert inputs["lotteries"] == [2, 3, 4, 1, 6, 8, 7]


def test_a_draw_that_was_announced_before_keeps_its_format(site):
    expected = {"0.1.0": "truecast-receipt/1", "0.2.0": "truecast-receipt/2"}[site.release]
    assert receipt_of(site, "beacon", 1)["format"] == expected
    assert receipt_of(site, "bandit", 2)["format"] == expected


def test_the_market_goes_on_publishing_its_price(site):
    """It stood near 73%, and then all six said 90% or more."""
    assert site.live_histories["3"][-1]["price"][0] > 0.85


def test_sealed_reasons_come_out_at_the_close(site):
    comments = at_the_end(site, "idle", "market/events/3/comments/")
    assert [it["text"] for it in comments if it["is_rationale"]] == [
        f"Sealed reason 2 of {who}." for who in ("ann", "bo", "cy", "di", "ed", "flo")
    ]


def test_an_old_invite_and_an_old_request_still_admit(site):
    for slug in ("class", "contest"):
        assert site.finished["published"][slug]["standings"]["late"]["answered"] == 1


def test_a_panel_is_fitted_to_the_labels_from_before(site):
    assert at_the_end(site, "organiser", "/panels/panel/")["coefficients"] == {"intercept": 4}


def test_old_results_are_told_apart_on_the_ledger_s_page(site):
    assert "Result corrected" in site.pages["/t/cup/ledger/"]
    assert "Annulled" in site.pages["/t/cup/ledger/"]


@starting_from("0.2.0")
class TestWhatCameWithVersion2:
    def test_each_published_price_stays_in_the_history(self, site):
        for number, old in site.before["histories"].items():
            assert len(old) >= 3
            assert site.upgraded["histories"][number][: len(old)] == old
            assert site.finished["histories"][number][: len(old)] == old

    def test_the_market_pays_by_bankroll(self, site):
        standings = site.finished["published"]["market"]["standings"]
        points = sum(it["bankroll"] for it in standings.values())
        owed = at_the_end(site, "organiser", "market/payouts/")["owed"]
        shares = {name: 700 * it["bankroll"] / points for name, it in standings.items()}
        assert {it["name"]: float(it["prize"]) for it in owed} == pytest.approx(shares, abs=0.01)

    def test_a_student_sees_only_the_top_place_and_their_own(self, site):
        assert [it["name"] for it in at_the_end(site, "cy", "class/leaderboard/")] == ["bo", "cy"]

    def test_the_roster_s_fields_reach_a_student_who_joins_later(self, site):
        late = at_the_end(site, "organiser", "class/entries/")[-1]
        assert late["fields"] == {"Student number": "005", "Team": "Red"}

    def test_an_imported_entry_can_still_be_claimed(self, site):
        imported = at_the_end(site, "organiser", "contest/entries/")[0]
        assert imported["expert"] == site.before["stored"]["ann: /me/"]["id"]

    def test_the_site_keeps_its_name_and_welcome(self, site):
        assert "Simulated site" in site.markdown["/"]
        assert "<strong>welcome</strong>" in site.markdown["/"]


@starting_from("0.1.0")
class TestWhatVersion1LeftToConvert:
    def test_one_record_marks_the_upgrade_of_a_tournament_under_way(self, site):
        for slug, old, new in published_before_and(site, site.finished):
            marks = [place for place, it in enumerate(kinds_of_record(new)) if it == "upgrade"]
            assert marks == ([] if slug in ("done", "copy") else [len(kinds_of_record(old))]), slug

    def test_an_organiser_who_stepped_down_and_joined_leaves_the_draws(self, site):
        entries = site.repaired["organiser: rigged/entries/"]
        assert {it["name"]: it["exclusion_reason"] for it in entries} == {
            "ann": "",
            "bo": "Former organisers may forecast, but cannot win.",
        }

    def test_a_bandit_tournament_with_no_line_up_withdraws_its_events(self, site):
        assert [it["status"] for it in site.repaired["organiser: deserted/events/"]] == ["draft"]

    def test_numbers_and_dates_get_their_one_spelling(self, site):
        events = at_the_end(site, "ann", "quirks/events/")[:2]
        assert [
            (it["question"]["low"], it["question"]["high"], it["outcome"]) for it in events
        ] == [
            ("10", "2000", "50"),
            ("2027-03-10", "2027-12-31", "2027-05-17"),
        ]

    def test_only_events_that_had_closed_stay_on_the_grid(self, site):
        events = at_the_end(site, "ann", "quirks/events/")[:4]
        assert [it["question"]["grid"] for it in events] == [True, True, True, False]

    def test_a_closed_event_s_forecasts_keep_their_201_points(self, site):
        forecasts = at_the_end(site, "ann", "quirks/forecasts/")
        old = [it for it in site.before["quirky_forecasts"] if it["event"] != 4]
        assert list(differences(old, [it for it in forecasts if it["event"] != 4])) == []

    def test_an_open_event_s_forecasts_become_the_curves_that_were_stated(self, site):
        """Ann typed quantiles, and Bo sent 201 points. After the upgrade the bot typed Ann's."""
        ann, bo, bot = (
            it for it in at_the_end(site, "ann", "quirks/forecasts/") if it["event"] == 4
        )
        assert list(ann["quantiles"].values()) == ["20", "40", "50", "60", "90"]
        assert ann["probabilities"] == bot["probabilities"]
        assert bo["probabilities"] == pytest.approx([it / 200 for it in range(201)])

    def test_the_stored_reasons_of_bots_become_private(self, site):
        for reader, authors in (("bo", ["ann"]), ("bot", ["ann", "bot"])):
            comments = at_the_end(site, reader, "quirks/events/5/comments/")
            assert [it["author"] for it in comments] == authors
