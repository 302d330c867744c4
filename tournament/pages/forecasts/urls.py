from django.urls import path

from tournament.pages.forecasts import views

tournament_routes = [
    path("forecast/", views.sheet, name="forecast"),
    path("e/<n:number>/curve/", views.curve, name="curve"),
]
