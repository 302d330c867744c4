from django.urls import path

from tournament.pages.comments import views

tournament_routes = [
    path("e/<n:number>/comments/", views.add_comment, name="comment"),
    path("e/<n:number>/comments/<n:comment_id>/", views.hide_comment, name="hide-comment"),
]
