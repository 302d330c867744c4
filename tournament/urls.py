from django.urls import include, path

urlpatterns = [
    path("api/", include("tournament.api.urls")),
    path("", include("tournament.pages.urls")),
    path("accounts/", include("allauth.urls")),
]
handler404 = "tournament.pages.errors.not_found"
