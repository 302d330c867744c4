from django.urls import path

from tournament.pages import language, unsent_forms
from tournament.pages.site import home, identity

site_routes = [
    path("", home.home, name="home"),
    path("unsent/", unsent_forms.offer, name="unsent-form"),
    path("language/", language.choose, name="language"),
    path("site/", identity.change, name="identity"),
    path("logo", identity.logo, name="logo"),
]
