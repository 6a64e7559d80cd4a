from django.contrib import admin
from django.urls import include, path

from comparator.core.stale_forms import check_for_stale_forms

# Found here and not at start-up, so that commands do not pay for the admin's pages.
admin.autodiscover()
check_for_stale_forms(admin.site)

handler500 = "comparator.core.views.server_error"
urlpatterns = [
    path("", include("comparator.core.urls")),
    path("", include("comparator.operations.urls")),
    path("admin/", admin.site.urls),
    path("account/", include("comparator.alerts.urls")),
    path("reports/", include("comparator.reports.urls")),
    path("api/v1/", include("comparator.api.urls")),
    path("", include("comparator.zone.urls")),
]
