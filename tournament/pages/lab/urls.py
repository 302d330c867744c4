from django.urls import path

from tournament.pages.lab import views

tournament_routes = [
    path("honesty/", views.honesty_here, name="honesty-here"),
]
site_routes = [
    path("honesty/", views.honesty, name="honesty"),
    path("advice/", views.advice, name="advice"),
]
