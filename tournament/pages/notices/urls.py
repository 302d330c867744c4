from django.urls import path

from tournament.pages.notices import views

tournament_routes = [
    path("manage/notices/", views.show, name="destinations"),
    path("manage/notices/<n:destination_id>/test/", views.test, name="test-destination"),
    path("manage/notices/<n:destination_id>/remove/", views.remove, name="remove-destination"),
]
