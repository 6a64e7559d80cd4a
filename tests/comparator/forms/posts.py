"""One valid request for each route that takes a POST. `test_every_route` sends each twice.

For a new route, add a line to a list below, and to `fill_site` any row that it acts on. The
admin's usual change and delete forms and list actions need only a row of their model.
A page that only shows something needs `@require_safe`, or a place in ONLY_SHOWS.
"""

from dataclasses import dataclass, field
from decimal import Decimal

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.auth.models import Group, User
from django.contrib.auth.tokens import default_token_generator
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.authtoken.models import Token

from comparator.alerts.addresses import unsubscribe_link
from comparator.alerts.models import Channel, ConfirmedAddress, SignUpPolicy
from comparator.alerts.watching import watch_product
from comparator.catalogue import corrections, curating
from comparator.catalogue.categories.editing import change_category
from comparator.catalogue.models import Category, ExchangeRate, Offer, ProblemReport, UnsurePair
from comparator.catalogue.recording import Origin, record_readings
from comparator.catalogue.shipping import propose_rule
from comparator.core.models import SiteSettings, TextPage
from comparator.imports.models import FileImport
from comparator.operations.first_admin import setup_link
from comparator.reports.mailing import SIGNER
from comparator.reports.models import SavedReport
from comparator.retail.models import RetailSettings
from comparator.shops.models import Shop
from comparator.tracking.models import Discovery, ShopSearch
from comparator.visits.models import Lesson, Template, Visit
from comparator.visits.scheduling import request_visit
from comparator.visits.teaching import Teacher
from comparator.visits.templates import Templates
from tests.comparator.catalogue.helpers import reading, see
from tests.comparator.visits.visiting import crawl, register
from tests.factories import make_offer, make_product, make_shop

EMAIL, PASSWORD = "admin@example.org", "a long password"
NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "another long password")
RESET_PASSWORD = {f"new_{name}": value for name, value in NEW_PASSWORD.items()}
SIGN_IN = {"username": EMAIL, "password": PASSWORD}
CATALOGUE, SHOPS = "/admin/catalogue", "/admin/shops/shop"

ONLY_SHOWS = [
    r"/admin/(\w+/|jsi18n/|password_change/done/|.*/history/|\w+/\w+/1/)?",
    rf"{SHOPS}/(1/overview|1/progress|read-page/1|templates/1|samples/1/page)/",
    r"/admin/operations/heartbeat/",
    r"/account/(confirm/1/)?",
    r"/sitemap.*",
    r"/api/v1/",
]


@dataclass
class Post:
    """The admin sends it unless `is_visitor`. `adds` names the tables in which it may rightly make
    a second row when it is sent again from another page, or through the API."""

    path: str
    fields: dict = field(default_factory=dict)
    is_visitor: bool = False
    adds: tuple = ()
    status: int = 302
    prepare: object = None  # called with the client first


def fill_site(storefront):
    """Ids start at 1. Product 1 has offers 1 and 2, and product 2 has offer 3."""
    admin = User.objects.create_superuser(EMAIL, EMAIL, PASSWORD)
    ConfirmedAddress.objects.create(user=admin, address=EMAIL)
    kettle, boiler = make_product(), make_product("Water boiler")
    offers = [make_offer(product, is_pinned=True) for product in (kettle, kettle, boiler)]
    curating.rename_product(boiler, "Boiler")
    change_category(Category.objects.create(name="Kitchen"), "Cooking", None)
    watch_product(admin, kettle, target_price=Decimal(50))
    SavedReport.objects.create(user=admin, name="shops", format="csv", every_days=1)
    ProblemReport.objects.create(offer=offers[0], kind="price")
    ShopSearch.objects.create(product=kettle, shop=offers[0].shop)
    Discovery.objects.create(url=storefront.url).suggestions.create(url="https://found.example/")
    FileImport.objects.create(file_name="feed.csv")
    Channel.objects.create(name="Hook", url=storefront.url.replace("http", "json"))
    ExchangeRate.objects.create(currency="XOF", per_euro=655, date="2026-01-01")
    Token.objects.create(user=admin)
    User.objects.create_user("shopper")
    TextPage.objects.create(title="Imprint", slug="imprint", text="Us")
    Group.objects.create(name="Editors")
    for model in (SiteSettings, RetailSettings, SignUpPolicy, AccessLog, AccessFailureLog):
        model.objects.create()
    AccessAttempt.objects.create(failures_since_start=1)
    crawl(register(storefront))


def posts():
    found = [*shoppers_posts(), *catalogue_posts(), *shop_posts(), *other_posts(), *api_posts()]
    UnsurePair.objects.all().delete()  # last, because matching rebuilds the queue
    UnsurePair.objects.create(pk=1, first_id=1, second_id=3, probability=0.5)
    return found


def shoppers_posts():
    admin = User.objects.get(pk=1)
    report = {"offer": 1, "kind": "price"}

    def open_reset_link(client):
        admin.refresh_from_db()
        client.get(f"/account/reset/MQ/{default_token_generator.make_token(admin)}/")

    return [
        Post("/account/signup/", {"email": "new@example.org", **NEW_PASSWORD}, is_visitor=True),
        Post("/account/login/", SIGN_IN, is_visitor=True, adds=("axes_accesslog",)),
        Post("/account/logout/"),
        Post("/account/confirm/"),
        Post("/account/email/", {"email": "new@example.org", "password": PASSWORD}),
        Post("/account/password/", {"old_password": PASSWORD, **RESET_PASSWORD}),
        Post("/account/reset/", {"email": EMAIL}, is_visitor=True),
        Post("/account/reset/MQ/set-password/", RESET_PASSWORD, True, prepare=open_reset_link),
        Post("/account/delete/", {"password": PASSWORD}, prepare=_add_second_admin),
        Post("/account/watch/2/", {"drop_percent": 10}),
        Post("/account/watch/1/remove/"),
        Post(unsubscribe_link(admin.watches.get()), is_visitor=True, status=200),
        Post("/reports/cheapest/save/?q=kettle", {"format": "csv", "every_days": 7}),
        Post("/reports/saved/1/remove/"),
        Post(f"/reports/unsubscribe/{SIGNER.sign('1')}/", is_visitor=True, status=200),
        Post("/products/1/report/", report, is_visitor=True, adds=("catalogue_problemreport",)),
        Post("/basket/", {"product": 1, "quantity": 2}, is_visitor=True),
        Post("/basket/add/1/", is_visitor=True),
        Post("/for-you/", {"action": "off"}, is_visitor=True),
    ]


def catalogue_posts():
    see(shop := make_shop(), "Ostra lamp", "30")
    held = see(shop, "Ostra lamp", "2").observations.held().get().pk
    corrections.strike_price(struck := make_offer(make_product("Tent")).observations.get())
    corrections.retire_offer(retired := make_offer(make_product("Stove")))
    crawled = Offer.objects.exclude(page=None).first().pk
    jumping, names = make_shop(), [f"Tarn tent T{number}00" for number in range(1, 13)]
    for price in ("300", "3"):
        record_readings(jumping, {name: reading(name, price) for name in names}, Origin.PAGE)
    rate = {"currency": "XAF", "per_euro": 655, "date": "2026-01-01"}
    return [
        Post(f"{CATALOGUE}/problemreport/confirm/{held}/"),
        Post(f"{CATALOGUE}/problemreport/correct/{held}/", {"amount": "20"}),
        Post(f"{CATALOGUE}/problemreport/answer_jump/{jumping.pk}/", {"newest": 999, "right": ""}),
        Post(f"{CATALOGUE}/problemreport/resolve/1/"),
        Post(f"{CATALOGUE}/offer/strike/1/", {"status": "accepted"}),
        Post(f"{CATALOGUE}/offer/restore/{struck.pk}/"),
        Post(f"{CATALOGUE}/offer/read_again/{crawled}/"),
        Post(f"{CATALOGUE}/offer/retire/1/"),
        Post(f"{CATALOGUE}/offer/reinstate/{retired.pk}/"),
        Post(f"{CATALOGUE}/product/add/", {"name": "Brenta B20 blender"}),
        Post(f"{CATALOGUE}/product/1/change/", {"name": "Kettle"}),
        Post(f"{CATALOGUE}/product/", {"action": "merge", "_selected_action": [1, 2]}),
        Post(f"{CATALOGUE}/product/split/1/", {"offers": 2}),
        Post(f"{CATALOGUE}/unsurepair/same/1/"),
        Post(f"{CATALOGUE}/unsurepair/different/1/"),
        Post(f"{CATALOGUE}/unsurepair/", {"pair-1-3": "different"}),
        Post(f"{CATALOGUE}/rematch/"),
        Post(f"{CATALOGUE}/edit/undo/1/"),
        Post(f"{CATALOGUE}/category/add/", {"name": "Garden"}),
        Post(f"{CATALOGUE}/category/undo_category/1/"),
        Post(f"{CATALOGUE}/exchangerate/add/", rate),
    ]


def shop_posts():
    template = Template.objects.filter(kind="product").latest("pages")
    slots = Templates(template.shop, template.last_seen_at).reader.template(template.key).slots
    slot = next(slot.id for slot in slots if not slot.field)
    draft = Teacher(template).draft_from_slot(slot, "mpn")
    lesson = {"slot": slot, "field": "mpn", "previewed": draft.fingerprint}
    rule = {"shipping": Decimal("4.99"), "free_shipping_from": Decimal(500)}
    shipper = see(make_shop(), "Corvo C3 fan", **rule).shop
    address = {"url": "https://new.example/"}

    def teach(client):
        Teacher(template).save(draft)
        Lesson.objects.update(id=1)

    return [
        Post(f"{SHOPS}/add/", {**address, "is_active": "on"}),
        Post(f"{SHOPS}/first-start/", {"name": "Hearth", "country": "IE", "currency": "EUR"}),
        Post(f"{SHOPS}/1/scope/", {"others": "leave"}),
        Post(f"{SHOPS}/1/start/"),
        Post(f"{SHOPS}/1/stop/", prepare=lambda _: request_visit(Shop.objects.get(pk=1))),
        Post(f"{SHOPS}/{shipper.pk}/shipping/", {"shown": propose_rule(shipper).fingerprint}),
        Post(f"{SHOPS}/read-page/", address, adds=("visits_pagerequest",)),
        Post(f"{SHOPS}/pages/1/unfollow/"),
        Post(f"{SHOPS}/templates/{template.pk}/relearn/"),
        Post(f"{SHOPS}/templates/{template.pk}/slots/", lesson),
        Post(f"{SHOPS}/samples/{template.samples.first().pk}/", {"field": "name"}, status=200),
        Post(f"{SHOPS}/lessons/1/forget/", prepare=teach),
    ]


def other_posts():
    upload = {"kind": "offers", "file": _feed()}
    discovery = {"url": "https://list.example/", "max_pages": 5, "delay": 1}

    def remove_admin(client):
        User.objects.update(is_superuser=False)

    return [
        Post(setup_link(), {"username": "owner", **NEW_PASSWORD}, True, prepare=remove_admin),
        Post("/admin/login/", SIGN_IN, is_visitor=True, adds=("axes_accesslog",)),
        Post("/admin/logout/"),
        Post("/admin/password_change/", {"old_password": PASSWORD, **RESET_PASSWORD}),
        Post("/admin/auth/user/add/", {"username": "clerk", **NEW_PASSWORD}),
        Post("/admin/auth/user/2/password/", NEW_PASSWORD),
        Post("/admin/core/textpage/add/", {"title": "About", "slug": "about", "text": "Us"}),
        Post("/admin/auth/group/add/", {"name": "Clerks"}),
        Post("/admin/authtoken/tokenproxy/add/", {"user": 2}),
        Post("/admin/alerts/channel/add/", {"name": "Other", "url": "json://127.0.0.1/"}),
        Post("/admin/imports/fileimport/add/", upload, adds=("imports_fileimport", "core_blob")),
        Post("/admin/tracking/discovery/add/", discovery, adds=("tracking_discovery",)),
        Post("/admin/tracking/discovery/register/1/"),
        Post("/admin/operations/heartbeat/test-mail/", {"address": EMAIL}),
    ]


def api_posts():
    upload = {"file": _feed()}

    def start_visit(client):
        Visit.objects.filter(pk=1).update(status=Visit.Status.RUNNING, finished_at=None)

    return [
        Post("/api/v1/token/", SIGN_IN, status=200),
        Post("/api/v1/basket/", {"items": [{"product": 1, "quantity": 1}]}, status=200),
        Post("/api/v1/watches/", {"product": 2, "drop_percent": 10}, status=201),
        Post("/api/v1/shops/", {"url": "https://new.example/"}, status=201),
        Post("/api/v1/visits/", {"shop": 1}, status=202),
        Post("/api/v1/visits/1/stop/", status=200, prepare=start_visit),
        Post("/api/v1/tracked-products/", {"name": "Brenta B20 blender"}, status=201),
        Post("/api/v1/imports/", upload, adds=("imports_fileimport", "core_blob"), status=202),
        Post("/api/v1/products/1/merge/", {"products": [2]}, status=200),
        Post("/api/v1/products/1/split/", {"offers": [2]}, status=200),
        Post("/api/v1/edits/1/undo/", status=200),
    ]


def _feed():
    return SimpleUploadedFile("feed.csv", b"name,price\nKettle,10 EUR\n")


def _add_second_admin(client):
    User.objects.create_superuser("second")
