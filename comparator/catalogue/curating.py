"""An admin's decisions about products. Later runs respect them.

A request that cannot be met raises ValidationError, with a message for people.
"""

from collections.abc import Iterable
from itertools import product as all_pairs
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone

from comparator.catalogue.categories.tree import current_category
from comparator.catalogue.cleaning import TEXT_LIMITS, clean_text
from comparator.catalogue.locking import lock_offers, restructuring
from comparator.catalogue.models import Category, Edit, KeptApart, Offer, Product
from comparator.catalogue.products.defining import define_product, forget_definition
from comparator.catalogue.products.describing import describe_products
from comparator.catalogue.products.merging import absorb, move_offers

__all__ = [
    "define_product",
    "forget_definition",
    "keep_apart",
    "merge_products",
    "place_product",
    "rename_product",
    "split_product",
    "undo",
]

EDIT_FORMAT = 1


def merge_products(keep: Product, others: Iterable[Product], user: User | None = None) -> Edit:
    """The others' offers go to `keep`, and their addresses redirect to it."""
    with restructuring():
        keep = _current(keep)
        merged = {_current(other) for other in others} - {keep}
        if not merged:
            raise ValidationError("Choose at least two different products to merge.")
        offers = Offer.objects.filter(product__in=[keep, *merged])
        overruled = KeptApart.objects.filter(first__in=offers, second__in=offers)
        redirecting = Product.objects.filter(Q(pk__in=_ids(merged)) | Q(merged_into__in=merged))
        before = {
            "offers": _placements(offers),
            "redirects": list(redirecting.values_list("pk", "merged_into")),
            "apart": list(overruled.values_list("first", "second", "edit")),
            "is_tracked": keep.is_tracked,
            "placement": [keep.category_id, keep.placed_by],
        }
        overruled.delete()
        offers.update(is_pinned=True)
        absorb(keep, merged)
        describe_products(_ids([keep, *merged]))
        names = ", ".join(sorted(f"“{product}”" for product in merged))
        return _log(Edit.Kind.MERGE, keep, f"Merged {names} into “{keep}”", user, before)


def split_product(product: Product, offers: Iterable[Offer], user: User | None = None) -> Edit:
    """Move these offers to a new product, which is the edit's `product`."""
    with restructuring():
        product, leaving = _current(product), set(_ids(offers))
        members = set(product.offers.values_list("pk", flat=True))
        if not leaving or not leaving <= members:
            raise ValidationError("Choose one or more of this product's own offers to split off.")
        if leaving == members and not product.is_tracked:
            raise ValidationError("Leave at least one offer with this product.")
        moved = Offer.objects.filter(pk__in=leaving)
        before = {"offers": _placements(moved), "source": product.pk}
        new = Product.objects.create(name=moved.earliest("pk").name)
        moved.update(product=new, is_pinned=True)
        describe_products([product.pk, new.pk])
        new.refresh_from_db()
        edit = _log(Edit.Kind.SPLIT, new, f"Split “{new}” from “{product}”", user, before)
        _separate(leaving, members - leaving, edit)
        return edit


def keep_apart(one: Product, other: Product, user: User | None = None) -> Edit:
    """Say that two products are not the same, so that they are never joined or asked about."""
    with restructuring():
        one, other = _current(one), _current(other)
        if one == other:
            raise ValidationError("These are one product now. Split it instead.")
        edit = _log(Edit.Kind.KEEP_APART, one, f"Kept “{one}” apart from “{other}”", user, {})
        _separate(_ids(one.offers.all()), _ids(other.offers.all()), edit)
        return edit


def rename_product(product: Product, name: str, user: User | None = None) -> Edit:
    name = clean_text(name, TEXT_LIMITS["name"] + 1)
    if not 0 < len(name) <= TEXT_LIMITS["name"]:
        raise ValidationError(f"A name needs 1 to {TEXT_LIMITS['name']} characters.")
    with restructuring():
        product = _current(product)
        before = {"name": product.name, "is_named": product.is_named}
        description = f"Renamed “{product}” to “{name}”"
        product.name, product.is_named = name, True
        product.save(update_fields=["name", "is_named"])
        describe_products([product.pk])
        return _log(Edit.Kind.RENAME, product, description, user, before)


def place_product(product: Product, category: Category | None, user: User | None = None) -> Edit:
    """Fix the product's category. None leaves it to the shops again."""
    with restructuring():
        product = _current(product)
        before = {"placement": [product.category_id, product.placed_by]}
        placed_by = Product.Placement.ADMIN if category else ""
        Product.objects.filter(pk=product.pk).update(category=category, placed_by=placed_by)
        describe_products([product.pk])
        where = f"in “{category}”" if category else "where its shops have it"
        return _log(Edit.Kind.PLACE, product, f"Put “{product}” {where}", user, before)


def undo(edit: Edit) -> None:
    """Offers that have joined a merged product since stay where they are."""
    with restructuring():
        edit.refresh_from_db()
        if edit.undone_at:
            raise ValidationError("This has been undone already.")
        product = _current(edit.product)
        if later := _later_edit(edit, product):
            raise ValidationError(f"First undo the later change: {later}.")
        edit.kept_apart.all().delete()
        touched = [product.pk]
        if edit.kind == Edit.Kind.RENAME:
            fields = {name: edit.before[name] for name in ("name", "is_named")}
            Product.objects.filter(pk=edit.product_id).update(**fields)
        elif edit.kind == Edit.Kind.MERGE:
            touched += _undo_merge(edit, product)
        elif edit.kind == Edit.Kind.SPLIT:
            touched += _undo_split(edit, product)
        _restore_placement(edit)
        describe_products(touched)
        edit.undone_at = timezone.now()
        edit.save(update_fields=["undone_at"])


def _later_edit(edit: Edit, product: Product) -> Edit | None:
    family = _ids([product, *product.merged.all()])
    later = Edit.objects.filter(pk__gt=edit.pk, undone_at=None).order_by("pk")
    if edit.kind == Edit.Kind.KEEP_APART:
        return None
    if edit.kind in (Edit.Kind.RENAME, Edit.Kind.PLACE):
        return later.filter(kind=edit.kind, product=edit.product_id).last()
    moves = later.filter(kind__in=(Edit.Kind.MERGE, Edit.Kind.SPLIT))
    return moves.filter(Q(product__in=family) | Q(before__source__in=family)).last()


def _restore_placement(edit: Edit) -> None:
    """A category that an admin has chosen since then stays."""
    later = edit.product.edits.filter(kind=Edit.Kind.PLACE, pk__gt=edit.pk, undone_at=None)
    if "placement" in edit.before and not later.exists():
        category_id, placed_by = edit.before["placement"]
        category = current_category(category_id) if category_id else None
        own = Product.objects.filter(pk=edit.product_id)
        own.update(category=category, placed_by=placed_by if category else "")


def _undo_merge(edit: Edit, product: Product) -> list[int]:
    redirects = dict(edit.before["redirects"])
    for pk, target in redirects.items():
        Product.objects.filter(pk=pk).update(merged_into=target)
    if not product.queries.exists():
        Product.objects.filter(pk=product.pk).update(is_tracked=edit.before["is_tracked"])
    placements = _restore_pins(edit, product)
    move_offers({pk: former for pk, former in placements.items() if former in redirects})
    standing = set(Edit.objects.filter(undone_at=None).values_list("pk", flat=True))
    KeptApart.objects.bulk_create(
        KeptApart(first_id=first, second_id=second, edit_id=cause)
        for first, second, cause in edit.before["apart"]
        if cause in standing and first in placements and second in placements
    )
    return list(redirects)


def _undo_split(edit: Edit, product: Product) -> list[int]:
    source = Product.objects.get(pk=edit.before["source"]).final
    placements = _restore_pins(edit, product)
    if product == edit.product and product != source:
        absorb(source, [product])
    else:
        move_offers(dict.fromkeys(placements, source.pk))
    return [source.pk]


def _placements(offers: QuerySet[Offer]) -> list[tuple[int, int, bool]]:
    placements = list(offers.values_list("pk", "product", "is_pinned"))
    lock_offers(pk for pk, *_ in placements)
    return placements


def _restore_pins(edit: Edit, product: Product) -> dict[int, int]:
    """Returns the former product of each of the edit's offers that still exists."""
    members = {pk for pk, *_ in _placements(product.offers.all())}
    offers = [placement for placement in edit.before["offers"] if placement[0] in members]
    Offer.objects.filter(pk__in=[pk for pk, _, pinned in offers if not pinned]).update(
        is_pinned=False
    )
    return {pk: former for pk, former, _ in offers}


def _separate(ours: Iterable[int], theirs: Iterable[int], edit: Edit) -> None:
    KeptApart.objects.bulk_create(
        (KeptApart(first_id=min(p), second_id=max(p), edit=edit) for p in all_pairs(ours, theirs)),
        batch_size=1000,
    )


def _current(product: Product) -> Product:
    return Product.objects.get(pk=product.pk).final


def _ids(rows: Iterable[Product | Offer]) -> list[int]:
    return [row.pk for row in rows]


def _log(
    kind: str, product: Product, description: str, user: User | None, before: dict[str, Any]
) -> Edit:
    before = {"format": EDIT_FORMAT, **before}
    return Edit.objects.create(
        kind=kind, product=product, description=description, user=user, before=before
    )
