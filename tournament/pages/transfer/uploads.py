"""Uploading a file, previewing it, and storing it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from tournament.pages.access import ROWS_PER_PAGE, Visit, organiser_page, page_of, query
from tournament.pages.transfer.controls import Controls
from tournament.pages.transfer.forms import UploadForm
from tournament.transfer import imports
from tournament.transfer.models import Import
from tournament.transfer.zones import zones_of


@organiser_page
def upload(visit: Visit) -> HttpResponse:
    form = UploadForm(visit.posted, visit.request.FILES or None, zones=zones_of(visit.tournament))
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            job = imports.start_import(
                visit.tournament, data["kind"], data["file"], data["forecasts"], data["zone"]
            )
            return visit.redirect("review-import", job.pk)
    recent = visit.tournament.imports.exclude(state=Import.State.UPLOADING).defer(
        "report", "layout"
    )
    return visit.render("transfer/upload.html", form=form, recent=recent.order_by("-pk")[:5])


@organiser_page
def review(visit: Visit, job_id: int) -> HttpResponse:
    request = visit.request
    job = get_object_or_404(visit.tournament.imports, pk=job_id)
    report = imports.report_of(job)
    for listing in report.listings:
        if listing.title == query(request, "list"):
            page = page_of(request, listing.rows, 10 * ROWS_PER_PAGE)
            return visit.render("transfer/listing.html", job=job, listing=listing, page=page)
    form = Controls(visit.posted, job, report.readings)
    if "reset" in request.POST:
        imports.read_again(job, imports.fresh_layouts(imports.layouts_of(job)["main"].zone))
        return visit.redirect("review-import", job.pk)
    if form.is_valid():
        if "confirm" in request.POST and not form.has_changed():
            imports.confirm(job)
        else:
            if "confirm" in request.POST:
                messages.info(request, "You changed how to read it. Check the new preview first.")
            imports.read_again(job, form.layouts(), form.cleaned_data["reason"])
        return visit.redirect("review-import", job.pk)
    drawn, history = imports.draw_progress(visit.tournament)
    return visit.render(
        "transfer/review.html", job=job, report=report, form=form, drawn=drawn, history=history
    )
