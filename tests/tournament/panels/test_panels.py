import pytest

from tests.tournament.season import Api, account, browser_of, text_of, work
from tournament.pages.panels.forms import EXAMPLE_ITEMS
from tournament.panels.models import Panel

URL = "/p/rents/"
API = "panels/rents/"


@pytest.fixture
def organiser(clock):
    account("organiser", may_organise=True)
    client = browser_of("organiser")
    client.post("/new-panel/", {"title": "Rents", "model": "proportional"})
    client.post(URL + "manage/items/", {"table": "item\tarea\nKiosk\t2\nShop\t10,5\n"})
    for name in ("ann", "bo", "cy"):
        browser_of(name).post(f"{URL}join/{Panel.objects.get().join_code}/")
    return client


def opening(method):
    return {"method": method, "closes_at": "2027-01-05T00:00", "zone": "UTC"}


@pytest.fixture
def opened(organiser):
    organiser.post(URL + "manage/assign/", {"each": 2})
    organiser.post(URL + "manage/open/", opening("vcg/absolute"))
    return organiser


def label(name, first, second):
    return browser_of(name).post(URL + "labels/", {"i1": first, "i2": second})


@pytest.fixture
def fitted(opened, clock):
    label("ann", "20", "105")
    label("bo", "512.25", "315")
    clock.shift(86400)
    work("panels")
    return browser_of("cy")


def test_a_method_with_no_guarantee_here_cannot_be_chosen(organiser):
    organiser.post(URL + "manage/assign/", {"each": 2})
    assert "can gain by lying about some" in text_of(organiser.get(URL + "manage/"))
    assert "valid choice" in text_of(organiser.post(URL + "manage/open/", opening("erm/absolute")))


def test_a_label_that_is_no_number_is_refused_by_name(opened):
    assert "“lots” is not a number" in text_of(label("ann", "lots", "1"))


def test_saved_labels_come_back_as_the_same_numbers(opened):
    label("ann", "3.1420", "1,200")
    label("ann", *browser_of("ann").get(URL + "labels/").context["form"].initial.values())
    assert Panel.objects.get().members.get(number=1).labels == [3.142, 1200]


def test_labels_sent_after_the_close_are_refused_and_shown(fitted):
    page = text_of(label("cy", "77", "1"))
    assert "not open" in page
    assert 'value="77"' in page


def test_after_the_close_the_labels_page_leads_to_the_result(fitted):
    assert fitted.get(URL + "labels/").url == URL


def test_the_result_predicts_a_new_item(fitted):
    assert fitted.get(URL, {"x0": "4"}).context["prediction"] == 40


def test_the_result_says_who_gave_which_label_in_full(fitted):
    assert 'Kiosk</th> <td>Bo</td> <td class="n">512.25</td>' in text_of(fitted.get(URL))


def test_the_result_has_each_expert_s_risk_and_payment(fitted):
    rows = fitted.get(URL, {"by": "expert"}).context["page"]
    assert [(row.risk, row.payment) for row in rows] == [(0, 125), (351.125, 0), (None, None)]


def test_the_download_has_every_label_beside_its_fit(fitted):
    assert text_of(fitted.get(URL + "labels.csv")).splitlines()[1:3] == [
        "1,Ann,1,Kiosk,20.0,20.0,2.0",
        "2,Bo,1,Kiosk,512.25,20.0,2.0",
    ]


def test_there_is_no_download_while_labels_are_sealed(opened):
    label("ann", "20", "105")
    assert opened.get(URL + "labels.csv").status_code == 404


@pytest.mark.parametrize("page", ["", "labels.csv"])
def test_an_outsider_cannot_find_a_private_panel(fitted, page):
    assert fitted.get(URL + page).status_code == 200
    assert browser_of("outsider").get(URL + page).status_code == 404


@pytest.mark.parametrize("model", EXAMPLE_ITEMS)
def test_the_form_s_own_example_is_taken(organiser, model):
    organiser.post("/new-panel/", {"title": "Other", "model": model})
    organiser.post("/p/other/manage/items/", {"table": EXAMPLE_ITEMS[model]})
    assert Panel.objects.get(slug="other").item_names == ["Kiosk", "Shop"]


def test_a_title_in_cyrillic_gets_an_address(organiser):
    assert (
        organiser.post("/new-panel/", {"title": "Аренда", "model": "constant"}).status_code == 302
    )


def test_a_change_keeps_the_settings_that_it_does_not_name(organiser):
    assert Api("organiser")("patch", API, {"model": "linear"})["title"] == "Rents"


def test_a_model_that_does_not_suit_the_items_is_refused(organiser):
    Api("organiser")("patch", API, {"model": "linear"})
    organiser.post(URL + "manage/items/", {"table": EXAMPLE_ITEMS["linear"]})
    refusal = Api("organiser")("patch", API, {"model": "proportional"}, 400)
    assert "exactly one feature" in refusal["error"]["message"]


def test_a_private_panel_that_experts_have_joined_stays_private(organiser):
    refusal = Api("organiser")("patch", API, {"is_public": True}, 400)
    assert "joined on the promise" in refusal["error"]["message"]
    assert not Panel.objects.get().is_public


@pytest.mark.parametrize(("method", "body"), [("patch", {"title": "Other"}), ("delete", None)])
def test_an_opened_panel_can_be_neither_changed_nor_deleted(opened, method, body):
    refusal = Api("organiser")(method, API, body, 409)
    assert "froze when it opened" in refusal["error"]["message"]
    assert Panel.objects.get().title == "Rents"


def test_a_whole_panel_runs_by_api(clock):
    account("organiser", may_organise=True)
    organiser = Api("organiser")
    outline = {"slug": "rents", "title": "Rents", "model": "linear"}
    code = organiser("post", "panels/", outline)["join_code"]
    items = [{"name": "A", "features": {"x": 1}}, {"name": "B", "features": {"x": 3}}]
    refusal = organiser("put", API + "items/", [*items, {"name": "C"}], 400)
    assert "Only some items" in refusal["error"]["message"]
    organiser("put", API + "items/", items)
    for number, name in enumerate(("ann", "bo"), 1):
        Api(name)("post", API + "members/", {"code": code})
        organiser("put", f"{API}members/{number}/", {"items": [number]})
    close = {"closes_at": "2027-02-01T00:00:00Z"}
    refusal = organiser("post", API + "open/", {"method": "project-and-fit"} | close, 400)
    assert "no guarantee here" in refusal["error"]["message"]
    organiser("post", API + "open/", {"method": "erm"} | close)
    refusal = organiser("put", API + "items/", items, 409)
    assert "froze when it opened" in refusal["error"]["message"]
    assert "“A” is missing" in Api("ann")("put", API + "labels/", [], 400)["error"]["message"]
    Api("ann")("put", API + "labels/", [{"item": 1, "label": 7}])
    Api("bo")("put", API + "labels/", [{"item": 2, "label": 11}])
    organiser("post", API + "close/")
    work()
    assert organiser("get", API)["coefficients"] == pytest.approx({"intercept": 5, "x": 2})
    predicted = organiser("post", API + "prediction/", {"features": {"x": 10}})
    assert predicted["prediction"] == pytest.approx(25)
    assert "“x” is missing" in organiser("post", API + "prediction/", {}, 400)["error"]["message"]


def test_a_panel_that_nobody_labels_has_no_fit(organiser):
    organiser.post(URL + "manage/members/1/", {"items": [2]})
    organiser.post(URL + "manage/open/", opening("erm/absolute"))
    organiser.post(URL + "manage/close/")
    work()
    assert "Nobody labelled" in text_of(organiser.get(URL))


def test_a_close_in_the_year_9999_is_refused(organiser):
    organiser.post(URL + "manage/assign/", {"each": 1})
    late = opening("erm/absolute") | {"closes_at": "9999-12-31T23:59"}
    assert "out of range" in text_of(organiser.post(URL + "manage/open/", late))


def test_the_payments_download_too(fitted):
    assert text_of(fitted.get(URL + "payments.csv")).splitlines()[1:] == [
        "1,Ann,2,0.0,125.0",
        "2,Bo,2,351.125,0.0",
        "3,Cy,2,,",
    ]


def join(name):
    return browser_of(name).post(f"{URL}join/{Panel.objects.get().join_code}/", follow=True)


def test_whoever_joins_after_the_deal_gets_the_items_with_the_fewest_experts(organiser):
    organiser.post(URL + "manage/assign/", {"each": 1})
    join("di")
    hands = sorted(Panel.objects.get().members.values_list("items", flat=True))
    assert hands == [[1], [1], [2], [2]]


def test_new_items_undo_the_deal_for_latecomers_too(organiser):
    organiser.post(URL + "manage/assign/", {"each": 2})
    organiser.post(URL + "manage/items/", {"table": "item\tarea\nHall\t7\n"})
    join("di")
    assert Panel.objects.get().members.get(number=4).items == []


def test_the_organiser_and_an_expert_with_no_items_are_both_told(organiser):
    organiser.post(URL + "manage/members/1/", {"items": [2]})
    assert "2 experts have no items" in text_of(organiser.get(URL + "manage/"))
    organiser.post(URL + "manage/open/", opening("erm/absolute"))
    assert "gave you no items" in text_of(browser_of("bo").get(URL))


def test_the_invite_link_of_an_open_panel_says_that_it_is_too_late(opened):
    link = f"{URL}join/{Panel.objects.get().join_code}/"
    assert "too late to join" in text_of(browser_of("di").get(link))
    assert browser_of("ann").get(link).url == URL


@pytest.mark.parametrize("language", ["de", "es"])
def test_labels_that_are_shown_in_any_language_can_be_typed_back(opened, language):
    label("ann", "3.1420", "1,200")
    ann, headers = browser_of("ann"), {"Accept-Language": language}
    shown = ann.get(URL + "labels/", headers=headers).context["form"].initial
    assert ann.post(URL + "labels/", shown, headers=headers).url == URL
    assert Panel.objects.get().members.get(number=1).labels == [3.142, 1200]
