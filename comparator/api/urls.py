from csp.decorators import csp_update
from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from comparator.api.errors import no_such_route
from comparator.api.views import alerts, baskets, managing, products, reports, shops
from comparator.core.privacy import open_to_posts
from comparator.reports.contents import ALL_KINDS
from comparator.reports.formats import FORMATS

router = SimpleRouter()
router.register("products", products.Products)
router.register("offers", products.Offers)
router.register("categories", shops.Categories)
router.register("shops", shops.Shops)
router.register("basket", baskets.Baskets, basename="basket")
router.register("report-builds", reports.Builds)
router.register("watches", alerts.Watches)
router.register("alerts", alerts.Alerts)
router.register("channels", alerts.Channels)
router.register("visits", managing.Visits)
router.register("tracked-products", managing.TrackedProducts, basename="tracked-product")
router.register("imports", managing.Imports)
router.register("edits", managing.Edits)

# Swagger UI's page has a style element. Its scripts and styles are all our own files.
docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api:schema")
)

app_name = "api"
urlpatterns = [
    *router.urls,
    path("token/", open_to_posts(alerts.Tokens.as_view({"post": "create", "delete": "destroy"}))),
    path("reports/", reports.Reports.as_view({"get": "list"})),
    re_path(
        rf"^reports/(?P<name>{'|'.join(ALL_KINDS)})\.(?P<ending>{'|'.join(FORMATS)})$",
        reports.Reports.as_view({"get": "retrieve"}),
    ),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", docs, name="docs"),
    re_path("", no_such_route),
]
