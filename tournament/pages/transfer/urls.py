from django.urls import path

from tournament.pages.transfer import downloads, own_forecasts, uploads

tournament_routes = [
    path("manage/import/", uploads.upload, name="import"),
    path("manage/import/<n:job_id>/", uploads.review, name="review-import"),
    path("forecasts/upload/", own_forecasts.upload, name="upload-forecasts"),
    path("forecasts/template.csv", own_forecasts.template, name="forecasts-template"),
    path("<slug:name>.csv", downloads.table, name="sheet"),
]
