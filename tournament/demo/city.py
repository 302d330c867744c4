"""What the simulated port city asks each week."""

from datetime import timedelta

from django.utils import timezone

from forecasting.files.events import FileEvent
from forecasting.questions import Binary, MultipleChoice, Numeric, Question
from tournament.events.plans import Plan

SIMULATED = "**The city, the events, the outcomes and the experts are all simulated.**"
WEEKLY: list[tuple[str, Question, str, str]] = [
    ("Will more than 20 mm of rain fall", Binary(), "weather", "the airport's gauge"),
    ("Will 90% of trams run on time", Binary(), "transport", "the transit report"),
    ("Will the port handle over 40 ships", Binary(), "economy", "the harbour log"),
    ("Will wind supply a third of the city's power", Binary(), "energy", "the grid's figures"),
    (
        "How will the football club do",
        MultipleChoice(("Win", "Draw", "Loss")),
        "sport",
        "the table",
    ),
    (
        "How many thousand ferry trips will be made",
        Numeric("20", "80"),
        "transport",
        "ticket sales",
    ),
]


def criteria(source: str) -> str:
    return f"Resolves by {source}. The outcome is simulated."


def events_of(*weeks: int) -> list[FileEvent]:
    """Week 0 is open now."""
    today = timezone.now().replace(hour=17, minute=0, second=0, microsecond=0)
    return [
        FileEvent(
            row=0,
            key=f"{starts:%Y-%m-%d}/{place}",
            title=f"{title} in the week of {starts.day} {starts:%B}?",
            question=question,
            opens_at=starts - timedelta(days=10) if week < 0 else None,
            closes_at=starts - timedelta(days=place % 4, hours=place),
            due_at=starts + timedelta(weeks=1),
            criteria=criteria(source),
            unit="thousand" if isinstance(question, Numeric) else "",
            tags=(tag,),
        )
        for week in weeks
        for starts in [today + timedelta(weeks=week, days=6)]
        for place, (title, question, tag, source) in enumerate(WEEKLY)
    ]


def plan_from(event: FileEvent) -> Plan:
    shared = ("title", "question", "closes_at", "due_at", "criteria", "unit", "tags")
    return Plan(**{name: getattr(event, name) for name in shared})
