from django.urls import path

from tournament.pages.lab import advice, honesty

tournament_routes = [
    path("honesty/", honesty.honesty_here, name="honesty-here"),
]
site_routes = [
    path("honesty/", honesty.honesty, name="honesty"),
    path("advice/", advice.advice, name="advice"),
]
