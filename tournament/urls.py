from django.urls import URLResolver
from django.urls.resolvers import RoutePattern


def _on_first_use(route: str, urls: str) -> URLResolver:
    """As `include`, which would load every section's libraries before the first reply."""
    return URLResolver(RoutePattern(route), urls)


urlpatterns = [
    _on_first_use("api/", "tournament.api.urls"),
    _on_first_use("", "tournament.pages.urls"),
    _on_first_use("accounts/", "allauth.urls"),
]

handler404 = "tournament.pages.errors.not_found"
