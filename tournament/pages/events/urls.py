from django.urls import path

from tournament.pages.events import event, overview

tournament_routes = [
    path("", overview.overview, name="tournament"),
    path("e/<n:number>/", event.show, name="event"),
]
