from django.urls import path

from tournament.pages.transfer import tables, uploads

tournament_routes = [
    path("manage/import/", uploads.upload, name="import"),
    path("manage/import/<n:job_id>/", uploads.review, name="review-import"),
    path("<slug:name>.csv", tables.sheet, name="sheet"),
]
