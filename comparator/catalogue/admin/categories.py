"""The category tree, and where each shop's own categories lead."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from comparator.catalogue.admin.base import CatalogueAdmin
from comparator.catalogue.categories import tree
from comparator.catalogue.categories.mapping import pin_shop_category
from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.models import Category, ShopCategory


class CategoryForm(forms.ModelForm):
    merge_into = forms.ModelChoiceField(
        Category.objects.all(),
        required=False,
        help_text="That category takes this one's products and subcategories, and this one goes.",
    )

    class Meta:
        model = Category
        fields = ["name", "parent"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        lines = tree.paths()
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.widget.choices = [("", "—"), *((pk, _spell(lines[pk])) for pk in lines)]

    def clean(self) -> dict[str, Any]:
        own = tree.descendant_ids(self.instance.pk) if self.instance.pk else []
        for name in ("parent", "merge_into"):
            if (chosen := self.cleaned_data.get(name)) and chosen.pk in own:
                raise ValidationError({name: "Choose one that is not this category or below it."})
        return self.cleaned_data


@admin.register(Category)
class CategoryAdmin(CatalogueAdmin):
    form = CategoryForm
    search_fields = ["name"]

    def get_fields(self, request: HttpRequest, obj: Category | None = None) -> list[Any]:
        may_merge = obj and self.has_change_permission(request)
        return ["name", "parent", "merge_into"] if may_merge else ["name", "parent"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return db_field.formfield(**options)  # without the pop-up buttons beside the parent

    def has_delete_permission(self, request: HttpRequest, obj: Category | None = None) -> bool:
        """A shop's category would bring it back at the next visit, so that one is merged away."""
        is_unused = obj is not None and not obj.shop_categories.exists()
        return is_unused and super().has_delete_permission(request, obj)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        sources = dict(ShopCategory.objects.values_list("category").annotate(Count("pk")))
        branches: dict[int | None, list[dict[str, Any]]] = defaultdict(list)
        for pk, (*_, category) in tree.paths().items():
            node = {"category": category, "sources": sources.get(pk, 0), "children": branches[pk]}
            branches[category.parent_id].append(node)
        return self.page(request, "categories", "Categories", nodes=branches[None])

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        obj.is_edited = True
        obj.save()
        if target := form.cleaned_data.get("merge_into"):
            Category.objects.filter(pk=target.pk).update(is_edited=True)
            tree.merge_categories(target, obj)


@admin.register(ShopCategory)
class ShopCategoryAdmin(CatalogueAdmin):
    fields = ["shop", "path", "category"]
    readonly_fields = ["shop", "path"]
    autocomplete_fields = ["category"]
    list_display = ["path", "shop", "category"]
    list_select_related = ["shop", "category"]
    search_fields = ["path", "shop__name"]
    actions = None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: ShopCategory, form: Any, change: bool) -> None:
        pin_shop_category(obj, obj.category)


def _spell(line: list[Category]) -> str:
    return PATH_SEPARATOR.join(category.name for category in line)
