"""The views of the schema, and the page to try it."""

from typing import Any

from csp.decorators import csp_update
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

_OPEN: dict[str, Any] = {
    "authentication_classes": [],
    "permission_classes": [],
    "throttle_classes": [],
}
schema_view = SpectacularJSONAPIView.as_view(**_OPEN)
# Swagger UI sets styles on its elements.
docs_view = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema", title="The Truecast API", **_OPEN)
)
