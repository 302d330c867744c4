from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.utils.module_loading import import_string

from tournament.api import (
    bots,
    draws,
    events,
    forecasts,
    lab,
    panels,
    people,
    standings,
    tournaments,
)


def _on_first_use(name: str) -> Callable[[HttpRequest], HttpResponse]:
    """The schema's libraries are slow to load, and few requests need them."""
    return lambda request: import_string(f"tournament.api.docs.{name}")(request)


tournament_endpoints = [
    path("", tournaments.OneTournament.as_view()),
    path("forecasts/", forecasts.Forecasts.as_view()),
    path("leaderboard/", standings.Standings.as_view()),
    path("events/", events.Events.as_view()),
    path("events/<int:number>/", events.OneEvent.as_view()),
    path("events/<int:number>/close/", events.Closing.as_view()),
    path("events/<int:number>/resolution/", events.Resolution.as_view()),
    path("events/<int:number>/comments/", forecasts.Comments.as_view()),
    path("events/<int:number>/comments/<int:comment_id>/", forecasts.OneComment.as_view()),
    path("entries/", people.Entries.as_view()),
    path("entries/<int:number>/", standings.OneEntry.as_view()),
    path("entries/<int:number>/exclusion/", people.Exclusion.as_view()),
    path("invites/", people.Invites.as_view()),
    path("requests/", people.JoinRequests.as_view()),
    path("requests/<int:number>/", people.OneJoinRequest.as_view()),
    path("organisers/", people.Organisers.as_view()),
    path("organisers/<int:number>/", people.OneOrganiser.as_view()),
    path("finalise/", tournaments.Finalising.as_view()),
    path("regret/", standings.RegretFigures.as_view()),
    path("payouts/", standings.Payouts.as_view()),
    path("draws/", draws.Draws.as_view()),
    path("draws/<int:number>/", draws.OneDraw.as_view()),
    path("draws/<int:number>/receipt/", draws.DrawReceipt.as_view()),
    path("ledger/", draws.Ledger.as_view()),
]
panel_endpoints = [
    path("", panels.OnePanel.as_view()),
    path("items/", panels.PanelItems.as_view()),
    path("members/", panels.PanelMembers.as_view()),
    path("members/<int:number>/", panels.OnePanelMember.as_view()),
    path("assignment/", panels.RandomAssignment.as_view()),
    path("open/", panels.PanelOpening.as_view()),
    path("close/", panels.PanelClosing.as_view()),
    path("labels/", panels.OwnLabels.as_view()),
    path("prediction/", panels.Prediction.as_view()),
]

urlpatterns = [
    path("v1/tournaments/<slug:slug>/", include(tournament_endpoints)),
    path("v1/tournaments/", tournaments.Tournaments.as_view()),
    path("v1/panels/", panels.Panels.as_view()),
    path("v1/panels/<slug:slug>/", include(panel_endpoints)),
    path("v1/advice/", lab.RuleAdvice.as_view()),
    path("v1/me/", tournaments.Account.as_view()),
    path("v1/schema/", _on_first_use("schema_view"), name="api-schema"),
    path("v1/docs/", _on_first_use("docs_view"), name="api-docs"),
    path("posts/", bots.Posts.as_view()),
    path("posts/<int:number>/", bots.OnePost.as_view()),
    path("questions/forecast/", bots.Forecasts.as_view()),
    path("comments/create/", bots.Rationales.as_view()),
    re_path(r"^users/me/?$", bots.Me.as_view()),
]
