from django.urls import path

from tournament.pages.results import finalising, results

tournament_routes = [
    path("results/", results.results, name="results"),
    path("manage/finalise/", finalising.finalise, name="finalise"),
]
