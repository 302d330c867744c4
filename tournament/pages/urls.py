from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import IntConverter

from tournament.pages.views import (
    account,
    downloads,
    draws,
    event,
    event_admin,
    forecasting,
    imports,
    joining,
    lab,
    ledger,
    organiser,
    panel_admin,
    panels,
    people,
    site,
    standings,
    tournament,
)


class NumberConverter(IntConverter):
    regex = "[0-9]{1,9}"


register_converter(NumberConverter, "n")

event_pages = [
    path("", event.show, name="event"),
    path("curve/", forecasting.curve, name="curve"),
    path("comments/", event.add_comment, name="comment"),
    path("comments/<n:comment_id>/", event.hide_comment, name="hide-comment"),
    path("edit/", event_admin.edit, name="edit-event"),
    path("delete/", event_admin.delete, name="delete-event"),
    path("close/", event_admin.close, name="close-event"),
    path("resolve/", event_admin.settle, {"action": "resolve"}, name="resolve-event"),
    path("annul/", event_admin.settle, {"action": "annul"}, name="annul-event"),
    path("take-back/", event_admin.settle, {"action": "take_back"}, name="take-back-event"),
]
organiser_pages = [
    path("", organiser.home, name="manage"),
    path("settings/", organiser.change_settings, name="settings"),
    path("finalise/", organiser.finalise, name="finalise"),
    path("events/new/", event_admin.create, name="new-event"),
    path("people/", people.show, name="people"),
    path("people/invite/", people.invite, name="invite-people"),
    path("people/link/", people.replace_link, name="replace-link"),
    path("people/invites/<n:invite_id>/", people.revoke_invite, name="revoke-invite"),
    path("people/requests/<n:request_id>/", people.answer_request, name="answer-request"),
    path("people/organisers/", people.add_organiser, name="add-organiser"),
    path("people/organisers/<n:expert_id>/", people.remove_organiser, name="remove-organiser"),
    path("people/<n:number>/exclude/", people.exclude, name="exclude"),
    path("import/", imports.upload, name="import"),
    path("import/<n:job_id>/", imports.review, name="review-import"),
]
tournament_pages: list[URLPattern | URLResolver] = [
    path("", tournament.overview, name="tournament"),
    path("rules/", tournament.rules, name="rules"),
    path("honesty/", lab.honesty_here, name="honesty-here"),
    path("join/", joining.ask, name="join"),
    path("forecast/", forecasting.sheet, name="forecast"),
    path("leaderboard/", standings.leaderboard, name="leaderboard"),
    path("leaderboard/embed/", standings.embedded, name="embed"),
    path("regret/", standings.regret, name="regret"),
    path("experts/<n:number>/", standings.expert, name="expert"),
    path("results/", draws.results, name="results"),
    re_path(r"^draws/(?P<label>final|[1-9][0-9]{0,8})/$", draws.show, name="draw"),
    re_path(
        r"^draws/(?P<label>final|[1-9][0-9]{0,8})/receipt\.json$", downloads.receipt, name="receipt"
    ),
    path("ledger/", ledger.browse, name="ledger"),
    path("ledger/<n:seq>/", ledger.record, name="record"),
    path("export.jsonl", downloads.export, name="export"),
    path("<slug:name>.csv", downloads.sheet, name="sheet"),
    path("e/<n:number>/", include(event_pages)),
    path("manage/", include(organiser_pages)),
]
panel_pages = [
    path("", panels.show, name="panel"),
    path("labels/", panels.label, name="label-panel"),
    path("join/<slug:code>/", panels.join, name="join-panel"),
    path("manage/", panel_admin.manage, name="manage-panel"),
    path("manage/items/", panel_admin.set_items, name="panel-items"),
    path("manage/assign/", panel_admin.assign_at_random, name="assign-panel"),
    path("manage/members/<n:number>/", panel_admin.edit_member, name="panel-member"),
    path("manage/open/", panel_admin.open_panel, name="open-panel"),
    path("manage/close/", panel_admin.close, name="close-panel"),
]

urlpatterns = [
    path("t/<slug:slug>/", include(tournament_pages)),
    path("", site.home, name="home"),
    path("new/", organiser.create, name="new-tournament"),
    path("p/<slug:slug>/", include(panel_pages)),
    path("new-panel/", panel_admin.create, name="new-panel"),
    path("honesty/", lab.honesty, name="honesty"),
    path("advice/", lab.advice, name="advice"),
    path("setup/<slug:code>/", site.setup, name="setup"),
    path("join/<slug:code>/", joining.by_link, name="join-link"),
    path("invite/<slug:code>/", joining.by_invite, name="invite"),
    path("calendar/<slug:code>/closes.ics", downloads.calendar, name="calendar"),
    path("me/", account.show, name="me"),
    path("me/tokens/", account.tokens, name="tokens"),
    path("me/tokens/<n:token_id>/", account.revoke_token, name="revoke-token"),
    path("me/data.json", downloads.own_data, name="my-data"),
    path("me/delete/", account.delete, name="delete-account"),
    path("people/", site.accounts, name="accounts"),
    path("people/<n:expert_id>/", site.manage_account, name="manage-account"),
]
