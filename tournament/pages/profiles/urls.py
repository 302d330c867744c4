from django.urls import path

from tournament.pages.profiles import views

site_routes = [path("experts/<n:expert_id>/", views.show, name="profile")]
