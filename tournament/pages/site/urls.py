from django.urls import path

from tournament.pages.site import home

site_routes = [
    path("", home.home, name="home"),
]
