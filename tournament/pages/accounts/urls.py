from django.urls import path

from tournament.pages.accounts import admin, downloads, own, single_sign_on

site_routes = [
    path("setup/<slug:code>/", admin.setup, name="setup"),
    path("calendar/<slug:code>/closes.ics", downloads.calendar, name="calendar"),
    path("me/", own.show, name="me"),
    path("me/tokens/", own.tokens, name="tokens"),
    path("me/tokens/<n:token_id>/", own.revoke_token, name="revoke-token"),
    path("me/data.json", downloads.own_data, name="my-data"),
    path("me/delete/", own.delete, name="delete-account"),
    path("people/", admin.accounts, name="accounts"),
    path("people/<n:expert_id>/", admin.manage_account, name="manage-account"),
    # These come before allauth's own.
    path("accounts/email/", own.address),
    path("accounts/oidc/sso/login/", single_sign_on.start),
    path("accounts/oidc/sso/login/callback/", single_sign_on.finish),
]
