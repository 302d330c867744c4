from django.urls import path, re_path

from tournament.pages.draws import downloads, draw, ledger, organising

tournament_routes = [
    re_path(r"^draws/(?P<label>final|[1-9][0-9]{0,8})/$", draw.show, name="draw"),
    re_path(
        r"^draws/(?P<label>final|[1-9][0-9]{0,8})/receipt\.json$", downloads.receipt, name="receipt"
    ),
    path("draws/final/pass/", organising.pass_on, name="pass_prize"),
    path("draws/beacon/", organising.beacon, name="beacon"),
    path("ledger/", ledger.browse, name="ledger"),
    path("ledger/<n:seq>/", ledger.record, name="record"),
    path("export.jsonl", downloads.ledger_export, name="export"),
]
