from django.urls import path, re_path

from comparator.core import views

app_name = "core"
urlpatterns = [
    re_path(r"^theme/(?P<colour>[0-9a-f]{6})\.css$", views.theme, name="theme"),
    path("logo/<int:version>.png", views.logo, name="logo"),
]
