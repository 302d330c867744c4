from django.urls import path

from tournament.pages.forecasts import views

tournament_routes = [
    path("forecast/", views.forecast, name="forecast"),
    path("e/<n:number>/forecast/", views.forecast, name="forecast-one"),
    path("e/<n:number>/curve/", views.curve, name="curve"),
    path("e/<n:number>/forecasts/", views.everyone, name="everyones-forecasts"),
]
