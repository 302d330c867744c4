from django.urls import path

from tournament.pages.series import views

tournament_routes = [
    path("series/", views.series, name="series"),
    path("manage/next-season/", views.next_season, name="next-season"),
]
