from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from tournament.briefing import weekly
from tournament.briefing.gathering import briefing_of
from tournament.briefing.runs import runs_of
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, query, signed_in, tournament_page
from tournament.pages.briefing.charts import run_chart

_PERIODS = {
    "week": (gettext_lazy("Week"), 7),
    "month": (gettext_lazy("Month"), 30),
    "quarter": (gettext_lazy("Quarter"), 91),
}


def _context(visit: Visit) -> dict[str, Any]:
    asked = query(visit.request, "period")
    period = asked if asked in _PERIODS else "week"
    return {
        "period": period,
        "periods": [(name, label) for name, (label, _) in _PERIODS.items()],
        "briefing": briefing_of(visit.tournament, timedelta(days=_PERIODS[period][1])),
        "charts": [run_chart(run) for run in runs_of(visit.tournament)],
    }


@tournament_page
@heavy
def show(visit: Visit) -> HttpResponse:
    followers = visit.tournament.followers
    follower = followers.filter(expert=visit.reader.pk).first() if visit.reader.pk else None
    return visit.render("briefing/page.html", 200, follower=follower, **_context(visit))


@tournament_page
@heavy
def wall(visit: Visit) -> HttpResponse:
    return visit.render("briefing/wall.html", 200, **_context(visit))


@require_POST
@login_required
@tournament_page
def choose_mail(visit: Visit) -> HttpResponse:
    expert = signed_in(visit.request)
    if visit.request.POST.get("weekly") == "on":
        weekly.follow(expert, visit.tournament, timezone.get_current_timezone_name())
        messages.success(
            visit.request, gettext("You get this briefing by mail on Monday mornings.")
        )
    else:
        weekly.unfollow(expert, visit.tournament)
        messages.success(visit.request, gettext("You no longer get this briefing by mail."))
    return visit.redirect("briefing")
