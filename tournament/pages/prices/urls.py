from django.urls import URLPattern

tournament_routes: list[URLPattern] = []
