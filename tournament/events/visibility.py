"""Who may see what. Every page, endpoint and export asks here."""

from django.db.models import Q, QuerySet

from forecasting.errors import NotAllowed
from tournament.events.models import Comment, Entry, Event, Forecast, Tournament
from tournament.experts.models import Expert, Viewer


def organises(viewer: Viewer, tournament: Tournament) -> bool:
    return isinstance(viewer, Expert) and tournament.organisers.filter(pk=viewer.pk).exists()


def require_organiser(viewer: Viewer, tournament: Tournament) -> None:
    if not organises(viewer, tournament):
        raise NotAllowed("Only this tournament's organisers can do that.")


def entry_of(viewer: Viewer, tournament: Tournament) -> Entry | None:
    return tournament.entries.filter(expert=viewer).first() if isinstance(viewer, Expert) else None


def _belongs(viewer: Viewer) -> Q:
    if not isinstance(viewer, Expert):
        return Q(pk__in=[])
    organised = Tournament.organisers.through.objects.filter(expert=viewer)
    return Q(pk__in=viewer.entries.values("tournament")) | Q(pk__in=organised.values("tournament"))


def own_tournaments(viewer: Viewer) -> QuerySet[Tournament]:
    return Tournament.objects.filter(_belongs(viewer))


def listed_tournaments(viewer: Viewer) -> QuerySet[Tournament]:
    return Tournament.objects.filter(Q(visibility=Tournament.Visibility.PUBLIC) | _belongs(viewer))


def visible_tournaments(viewer: Viewer) -> QuerySet[Tournament]:
    return Tournament.objects.filter(
        ~Q(visibility=Tournament.Visibility.PRIVATE) | _belongs(viewer)
    )


def find_tournament(viewer: Viewer, slug: str) -> Tournament:
    """Raises DoesNotExist for a private tournament too: an outsider cannot tell it from none."""
    # Nearly every request starts here, and the ORM takes longer to write this than to run it.
    for found in Tournament.objects.raw("SELECT * FROM events_tournament WHERE slug = %s", [slug]):
        is_private = found.visibility == Tournament.Visibility.PRIVATE
        return visible_tournaments(viewer).get(pk=found.pk) if is_private else found
    raise Tournament.DoesNotExist


def visible_events(viewer: Viewer, tournament: Tournament) -> QuerySet[Event]:
    events = tournament.events.all()
    return events if organises(viewer, tournament) else events.filter(is_published=True)


def visible_forecasts(viewer: Viewer | None) -> QuerySet[Forecast]:
    """Until its event is counted, a forecast is seen by its expert alone. Not by organisers."""
    own = Q(entry__expert=viewer) if isinstance(viewer, Expert) else Q(pk__in=[])
    return Forecast.objects.filter(Q(event__is_counted=True) | own)


def visible_comments(viewer: Viewer, event: Event) -> QuerySet[Comment]:
    comments = event.comments.select_related("author").order_by("written_at", "pk")
    own = Q(author=viewer) if isinstance(viewer, Expert) else Q(pk__in=[])
    if not event.is_counted:
        return comments.filter(own)
    return (
        comments
        if organises(viewer, event.tournament)
        else comments.filter(own | Q(is_hidden=False))
    )
