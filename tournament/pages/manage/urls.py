from django.urls import path

from tournament.pages.history.activity import activity
from tournament.pages.manage import amending, events, home, many, many_forms, resolving

tournament_routes = [
    path("manage/", home.home, name="manage"),
    path("manage/activity/", activity, name="activity"),
    path("manage/delete/", home.delete, name="delete-tournament"),
    path("manage/events/", many.table, name="manage-events"),
    path("manage/events/new/", events.create, name="new-event"),
    path("manage/events/resolve/", many.resolve, name="resolve-events"),
    *(
        path(f"manage/events/{action}/", many.act, {"kind": kind}, name=f"{action}-events")
        for action, kind in many_forms.FORMS.items()
    ),
    path("e/<n:number>/edit/", events.edit, name="edit-event"),
    path("e/<n:number>/duplicate/", events.duplicate, name="duplicate-event"),
    path("e/<n:number>/conditional/", events.add_conditional, name="conditional-event"),
    path("e/<n:number>/repeat/", events.repeat, name="repeat-event"),
    path("e/<n:number>/delete/", events.delete, name="delete-event"),
    path("e/<n:number>/options/", amending.add_options, name="add-options"),
    path("e/<n:number>/ask-again/", amending.ask_again, name="ask-again"),
    path("e/<n:number>/close/", resolving.close, name="close-event"),
    path("e/<n:number>/resolve/", resolving.settle, {"action": "resolve"}, name="resolve-event"),
    path("e/<n:number>/annul/", resolving.settle, {"action": "annul"}, name="annul-event"),
    path(
        "e/<n:number>/take-back/", resolving.settle, {"action": "take_back"}, name="take-back-event"
    ),
]
