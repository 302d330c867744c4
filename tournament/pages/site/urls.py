from django.urls import path

from tournament.pages.site import home, identity

site_routes = [
    path("", home.home, name="home"),
    path("site/", identity.change, name="identity"),
    path("logo", identity.logo, name="logo"),
]
