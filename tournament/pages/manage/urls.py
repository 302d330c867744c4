from django.urls import path

from tournament.pages.manage import events, home

tournament_routes = [
    path("manage/", home.home, name="manage"),
    path("manage/events/new/", events.create, name="new-event"),
    path("e/<n:number>/edit/", events.edit, name="edit-event"),
    path("e/<n:number>/delete/", events.delete, name="delete-event"),
    path("e/<n:number>/close/", events.close, name="close-event"),
    path("e/<n:number>/resolve/", events.settle, {"action": "resolve"}, name="resolve-event"),
    path("e/<n:number>/annul/", events.settle, {"action": "annul"}, name="annul-event"),
    path("e/<n:number>/take-back/", events.settle, {"action": "take_back"}, name="take-back-event"),
]
