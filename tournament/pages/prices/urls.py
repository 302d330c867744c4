from django.urls import path

from tournament.pages.prices import panel

tournament_routes = [
    path("e/<n:number>/price/", panel.newer_panel, name="price"),
]
