from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from comparator.catalogue.models import Category, Product


def redirect_if_moved(
    request: HttpRequest, shown: Product | Category, pk: int, slug: str
) -> HttpResponse | None:
    """The id alone is answered in place, since scripts may not follow a redirect.

    A redirect is not permanent, because an admin can undo a merge or a new name.
    """
    path = shown.get_absolute_url()
    if shown.pk == pk and (not slug or unquote(path) == request.path):
        return None
    return redirect(f"{path}?{request.GET.urlencode()}" if request.GET else path)
