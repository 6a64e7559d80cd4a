"""The category tree, and where each shop's own categories lead."""

from collections import defaultdict
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from comparator.catalogue.admin.base import CatalogueAdmin, user_of
from comparator.catalogue.categories import editing, tree
from comparator.catalogue.categories.undoing import undo_category_edit
from comparator.catalogue.cleaning import PATH_SEPARATOR
from comparator.catalogue.models import Category, CategoryEdit, ShopCategory

SHOWN_EDITS = 50


class CategoryForm(forms.ModelForm):
    merge_into = forms.ModelChoiceField(
        Category.objects.all(),
        required=False,
        help_text="That category takes this one's products and subcategories, and this one goes.",
    )

    class Meta:
        model = Category
        fields = ["name", "parent", "introduction"]
        widgets = {"introduction": forms.Textarea({"rows": 5, "class": "vLargeTextField"})}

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
        siblings = Category.objects.filter(parent=self.cleaned_data.get("parent"))
        is_placed = not {"name", "parent"}.isdisjoint(self.changed_data)
        if is_placed and siblings.filter(name=self.cleaned_data.get("name")).exists():
            raise ValidationError({"name": "That category is there already."})
        return self.cleaned_data


@admin.register(Category)
class CategoryAdmin(CatalogueAdmin):
    form = CategoryForm
    search_fields = ["name"]
    actions = None

    def get_fields(self, request: HttpRequest, obj: Category | None = None) -> list[Any]:
        may_merge = obj and self.has_change_permission(request)
        return [*CategoryForm.Meta.fields, *(["merge_into"] if may_merge else [])]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return db_field.formfield(**options)  # without the pop-up buttons beside the parent

    def get_urls(self) -> list[URLPattern]:
        undo = self.button("undo_category", CategoryEdit.objects.all(), _undo, "change_category")
        return [undo, *super().get_urls()]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Only the category itself goes; see `delete_model`."""
        return list(objs), {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Category) -> None:
        editing.delete_category(obj, user_of(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        sources = dict(ShopCategory.objects.values_list("category").annotate(Count("pk")))
        branches: dict[int | None, list[dict[str, Any]]] = defaultdict(list)
        for pk, (*_, category) in tree.paths().items():
            node = {"category": category, "sources": sources.get(pk, 0), "children": branches[pk]}
            branches[category.parent_id].append(node)
        edits = CategoryEdit.objects.select_related("user").defer("before").order_by("-pk")
        context = {"nodes": branches[None], "edits": edits[:SHOWN_EDITS]}
        return self.page(request, "categories", "Categories", **context)

    def save_model(self, request: HttpRequest, obj: Category, form: Any, change: bool) -> None:
        if not change:
            obj.is_edited = True
            obj.save()
        elif target := form.cleaned_data.get("merge_into"):
            editing.merge_category(target, Category.objects.get(pk=obj.pk), user_of(request))
        else:
            if {"name", "parent"}.intersection(form.changed_data):
                editing.change_category(obj, obj.name, obj.parent, user_of(request))
            if "introduction" in form.changed_data:
                obj.is_edited = True  # so that it is never joined into another
                obj.save(update_fields=["introduction", "is_edited"])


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
        if obj.category and (form.changed_data or not obj.is_pinned):
            editing.pin_shop_category(obj, obj.category, user_of(request))


def _undo(request: HttpRequest, edit: CategoryEdit) -> str:
    undo_category_edit(edit)
    return f"Undone: {edit}."


def _spell(line: list[Category]) -> str:
    return PATH_SEPARATOR.join(category.name for category in line)
