from django.urls import path, re_path

from comparator.reports import views
from comparator.reports.contents import ALL_KINDS
from comparator.reports.formats import FORMATS

NAME = f"(?P<name>{'|'.join(ALL_KINDS)})"
FORMAT = f"(?P<format_name>{'|'.join(FORMATS)})"

app_name = "reports"
urlpatterns = [
    path("", views.index, name="index"),
    path("catalogue.xsd", views.schema, name="schema"),
    re_path(rf"^{NAME}/$", views.preview, name="preview"),
    re_path(rf"^{NAME}\.{FORMAT}$", views.download, name="download"),
    re_path(rf"^{NAME}/save/$", views.save, name="save"),
    path("builds/<uuid:pk>/", views.build, name="build"),
    path("builds/<uuid:pk>/file/", views.built_file, name="built_file"),
    path("saved/<int:pk>/remove/", views.forget, name="forget"),
    path("unsubscribe/<token>/", views.unsubscribe, name="unsubscribe"),
]
