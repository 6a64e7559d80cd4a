from django.urls import URLPattern

app_name = "zone"
urlpatterns: list[URLPattern] = []
