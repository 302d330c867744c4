"""Uploading a file, previewing it, and storing it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from tournament.pages.access import Visit, organiser_page
from tournament.pages.transfer.forms import LayoutForm, UploadForm, upload_of
from tournament.transfer import imports


@organiser_page
def upload(visit: Visit) -> HttpResponse:
    form = UploadForm(visit.posted, visit.request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            job = imports.start_import(
                visit.tournament,
                data["kind"],
                upload_of(data["file"]),
                upload_of(data["forecasts"]),
            )
            return visit.redirect("review-import", job.pk)
    return visit.render("transfer/upload.html", form=form)


@organiser_page
def review(visit: Visit, job_id: int) -> HttpResponse:
    job = get_object_or_404(
        visit.tournament.imports.defer("main_data", "forecasts_data"), pk=job_id
    )
    if "confirm" in visit.request.POST:
        imports.confirm(job)
        return visit.redirect("review-import", job.pk)
    form = LayoutForm(visit.posted, job)
    if form.is_valid():
        imports.read_again(job, form.layout())
        return visit.redirect("review-import", job.pk)
    drawn, history = imports.draw_progress(visit.tournament)
    return visit.render("transfer/review.html", job=job, form=form, drawn=drawn, history=history)
