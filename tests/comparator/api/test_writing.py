from django.core.files.uploadedfile import SimpleUploadedFile

from comparator.alerts.models import Channel
from comparator.imports.models import FileImport
from comparator.imports.running import run_import
from tests.factories import make_shop


def post(client, path, status, **body):
    answer = client.post(f"/api/v1/{path}", body, format="json")
    assert answer.status_code == status, answer.text
    return answer.json()


def test_a_token_is_had_for_a_password_and_can_be_revoked(visitor, shopper):
    post(visitor, "token/", 400, username="shopper@example.org", password="wrong")
    answer = post(
        visitor, "token/", 200, username="shopper@example.org", password="a long password"
    )
    visitor.credentials(HTTP_AUTHORIZATION=f"Token {answer['token']}")

    assert visitor.delete("/api/v1/token/").status_code == 204
    assert visitor.get("/api/v1/watches/").status_code == 401
    again = post(visitor, "token/", 200, username="shopper@example.org", password="a long password")
    assert again["token"] != answer["token"]


def test_a_new_password_revokes_the_token_and_signing_in_does_not(shopper, client):
    old, new = "a long password", "another long password"
    client.post("/account/login/", {"username": "shopper@example.org", "password": old})
    assert shopper.get("/api/v1/watches/").status_code == 200

    fields = {"old_password": old, "new_password1": new, "new_password2": new}
    client.post("/account/password/", fields)

    assert shopper.get("/api/v1/watches/").status_code == 401


def test_an_address_gets_its_token_in_any_letter_case(visitor, shopper):
    answer = post(
        visitor, "token/", 200, username="Shopper@Example.org", password="a long password"
    )

    assert len(answer["token"]) == 40


def test_guessing_at_a_token_is_locked_out(visitor, shopper):
    for password in ["wrong"] * 10 + ["a long password"]:
        guess = {"username": "shopper@example.org", "password": password}
        answer = visitor.post("/api/v1/token/", guess, format="json")

    assert (answer.status_code, answer.json()["error"]["code"]) == (429, "throttled")


def test_a_shopper_manages_their_own_watch(shopper, market):
    watch = post(shopper, "watches/", 201, product=market.kettle.pk, drop_percent=10)
    path = f"/api/v1/watches/{watch['id']}/"
    changed = shopper.patch(path, {"target_price": "25"}, format="json").json()

    assert (changed["target_price"], changed["drop_percent"]) == ("25.00", 10)
    assert shopper.get("/api/v1/alerts/").json()["results"][0]["price"] == "21.00"
    assert shopper.delete(path).status_code == 204


def test_a_shopper_cannot_post_to_the_staffs_channel(shopper, market):
    private = Channel.objects.create(name="Office", url="json://127.0.0.1/")

    assert shopper.get("/api/v1/channels/").json()["results"] == []
    post(shopper, "watches/", 400, product=market.kettle.pk, channels=[private.pk])


def test_staff_register_a_shop_and_start_and_stop_its_visit(staff, visitor):
    shop = post(staff, "shops/", 201, url="Shop.Example", feed_url="shop.example/feed?key=secret")
    visit = post(staff, "visits/", 202, shop=shop["id"])

    assert (shop["url"], shop["name"], shop["delay"]) == (
        "https://shop.example/",
        "shop.example",
        1,
    )
    assert post(staff, f"visits/{visit['id']}/stop/", 200)["status"] == "stopped"
    assert "already" in post(staff, "shops/", 400, url="shop.example")["error"]["message"]
    assert "secret" not in visitor.get(f"/api/v1/shops/{shop['id']}/").text


def test_a_changed_shipping_rule_changes_the_winner(staff, market):
    staff.patch(f"/api/v1/shops/{market.far.pk}/", {"shipping_flat": "0"}, format="json")

    assert staff.get("/api/v1/products/?q=kettle").json()["results"][0]["total"] == "18.50"


def test_staff_split_merge_and_undo(staff, market):
    kettle = f"products/{market.kettle.pk}"
    new = post(staff, f"{kettle}/split/", 200, offers=[market.offers[1].pk])["product"]
    merge = post(staff, f"{kettle}/merge/", 200, products=[new])
    assert len(staff.get(f"/api/v1/{kettle}/").json()["offers"]) == 2

    post(staff, f"edits/{merge['id']}/undo/", 200)
    assert len(staff.get(f"/api/v1/{kettle}/").json()["offers"]) == 1
    post(staff, f"edits/{merge['id']}/undo/", 400)


def test_staff_track_a_product(staff):
    product = post(staff, "tracked-products/", 201, name="Norvik NK-170S kettle")
    post(staff, "tracked-products/", 400, gtin="123")

    assert staff.delete(f"/api/v1/tracked-products/{product['id']}/").status_code == 204
    assert staff.get("/api/v1/tracked-products/").json()["count"] == 0


def test_staff_import_a_feed_and_read_its_bad_rows(staff):
    feed = SimpleUploadedFile("Bazaar.csv", b"name,price\nKettle,19.99\nLamp,cheap\n")
    job = staff.post("/api/v1/imports/", {"file": feed, "currency": "EUR"}).json()
    run_import(FileImport.objects.get())

    assert "Line 3" in staff.get(f"/api/v1/imports/{job['id']}/").json()["problems"][0]
    assert staff.get("/api/v1/offers/").json()["results"][0]["shop_price"] == "19.99"


def test_a_target_keeps_its_worth_when_the_sites_currency_changes(shopper, market, settings):
    watch = post(shopper, "watches/", 201, product=market.kettle.pk, target_price="10")
    settings.COMPARATOR_CURRENCY = "JPY"

    path = f"/api/v1/watches/{watch['id']}/"
    changed = shopper.patch(path, {"drop_percent": 5}, format="json").json()

    assert changed["currency"] == "JPY" and int(changed["target_price"]) > 1000


def test_a_shop_known_from_a_feed_can_be_given_its_address_once(staff):
    route = f"/api/v1/shops/{make_shop(url='').pk}/"

    first = staff.patch(route, {"url": "pots.example"}, format="json")
    second = staff.patch(route, {"url": "pans.example"}, format="json")

    assert (first.json()["url"], second.status_code) == ("https://pots.example/", 400)
