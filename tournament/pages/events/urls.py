from django.urls import path

from tournament.pages.events import event, overview, sharing

tournament_routes = [
    path("", overview.overview, name="tournament"),
    path("e/<n:number>/", event.show, name="event"),
    path("e/<n:number>/embed/", sharing.embedded, name="embed-event"),
    path("e/<n:number>/card.png", sharing.card, name="event-card"),
]
