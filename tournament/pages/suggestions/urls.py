from django.urls import path

from tournament.pages.suggestions import views

tournament_routes = [
    path("suggestions/", views.listing, name="suggestions"),
    path("suggestions/<n:pk>/accept/", views.accept, name="accept-suggestion"),
    path("suggestions/<n:pk>/decline/", views.decline, name="decline-suggestion"),
]
