from django.urls import path

from comparator.operations import views

app_name = "operations"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("setup/<token>/", views.setup, name="setup"),
]
