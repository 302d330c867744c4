from django.urls import path

from tournament.pages.standings import views

tournament_routes = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/embed/", views.embedded, name="embed"),
    path("regret/", views.regret, name="regret"),
    path("experts/<n:number>/", views.expert, name="expert"),
]
