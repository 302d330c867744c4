from django.urls import path

from tournament.pages.comments import views

tournament_routes = [
    path("e/<n:number>/comments/", views.add, name="comment"),
    path("e/<n:number>/comments/<n:comment_id>/", views.show, name="show-comment"),
    path("e/<n:number>/comments/<n:comment_id>/delete/", views.delete, name="delete-comment"),
    path("e/<n:number>/comments/<n:comment_id>/hide/", views.hide, name="hide-comment"),
]
