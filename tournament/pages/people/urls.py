from django.urls import path

from tournament.pages.people import joining, manage

tournament_routes = [
    path("join/", joining.ask, name="join"),
    path("manage/people/", manage.show, name="people"),
    path("manage/people/invite/", manage.invite, name="invite-people"),
    path("manage/people/link/", manage.replace_link, name="replace-link"),
    path("manage/people/invites/<n:invite_id>/", manage.revoke_invite, name="revoke-invite"),
    path("manage/people/requests/<n:request_id>/", manage.answer_request, name="answer-request"),
    path("manage/people/organisers/", manage.add_organiser, name="add-organiser"),
    path(
        "manage/people/organisers/<n:expert_id>/", manage.remove_organiser, name="remove-organiser"
    ),
    path("manage/people/<n:number>/exclude/", manage.exclude, name="exclude"),
]
site_routes = [
    path("join/<slug:code>/", joining.by_link, name="join-link"),
    path("invite/<slug:code>/", joining.by_invite, name="invite"),
]
