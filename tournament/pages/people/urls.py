from django.urls import URLPattern, URLResolver, include, path

from tournament.pages.people import applicants, entry, fields, joining, manage, organisers, pairs

_managing = [
    path("", manage.show, name="people"),
    path("invite/", manage.invite, name="invite-people"),
    path("link/", manage.replace_link, name="replace-link"),
    path("invites.csv", manage.download_links, name="invite-links"),
    path("<n:number>/invite/", manage.invite_again, name="invite-again"),
    path("invites/resend/", manage.resend_invites, name="resend-invites"),
    path("invites/<n:invite_id>/", manage.revoke_invite, name="revoke-invite"),
    path("invites/<n:invite_id>/resend/", manage.resend_invites, name="resend-invites"),
    path("requests/", applicants.answer, name="answer-requests"),
    path("requests/<n:request_id>/", applicants.answer, name="answer-requests"),
    path("declined/<n:request_id>/", applicants.approve_declined, name="approve-declined"),
    path("organisers/", organisers.add, name="add-organiser"),
    path("organisers/<n:expert_id>/", organisers.remove, name="remove-organiser"),
    path("pairs/", pairs.show, name="likely-pairs"),
    path("pairs/match/", pairs.match, name="match-roster"),
    path("<n:number>/unmatch/", entry.unmatch, name="unmatch-entry"),
    path("<n:number>/merge/", pairs.merge, name="merge-entry"),
    path("fields/", fields.show, name="entrant-fields"),
    path("fields/<n:field_id>/", fields.edit, name="entrant-field"),
    path("<n:number>/", entry.show, name="manage-entry"),
    path("<n:number>/exclude/", entry.exclude, name="exclude"),
    path("<n:number>/remove/", entry.remove, name="remove-entry"),
]
tournament_routes: list[URLPattern | URLResolver] = [
    path("join/", joining.ask, name="join"),
    path("manage/people/", include(_managing)),
]
site_routes = [
    path("join/<slug:code>/", joining.by_link, name="join-link"),
    path("invite/<slug:code>/", joining.by_invite, name="invite"),
]
