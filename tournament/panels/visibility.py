"""Who may see a panel, and its labels."""

from django.db.models import Q, QuerySet

from forecasting.errors import NotAllowed
from tournament.experts.models import Expert, Viewer
from tournament.panels.models import Member, Panel


def visible_panels(viewer: Viewer) -> QuerySet[Panel]:
    seen = Q(is_public=True)
    if isinstance(viewer, Expert):
        seen |= Q(organiser=viewer) | Q(pk__in=viewer.memberships.values("panel"))
        if viewer.is_admin:
            seen |= Q(organiser=None)
    return Panel.objects.filter(seen)


def organises(viewer: Viewer, panel: Panel) -> bool:
    """The site's admins stand in for an organiser who has left."""
    if not isinstance(viewer, Expert):
        return False
    return viewer.pk == panel.organiser_id if panel.organiser_id else viewer.is_admin


def require_organiser(viewer: Viewer, panel: Panel) -> None:
    if not organises(viewer, panel):
        raise NotAllowed("Only this panel's organiser can do that.")


def membership(viewer: Viewer, panel: Panel) -> Member | None:
    return panel.members.filter(expert=viewer).first() if isinstance(viewer, Expert) else None


def visible_labels(viewer: Viewer, panel: Panel, member: Member) -> list[float] | None:
    """Until the fit, labels are seen by their expert alone. Not by the organiser."""
    is_own = viewer.pk is not None and viewer.pk == member.expert_id
    return member.labels if panel.is_fitted or is_own else None
