from django.contrib.sitemaps import views as sitemap_views
from django.urls import path

from comparator.zone.sitemaps import SITEMAPS
from comparator.zone.views import (
    basket,
    browsing,
    for_you,
    home,
    leaving,
    pictures,
    problems,
    products,
    search,
    text_pages,
)

app_name = "zone"
urlpatterns = [
    path("", home.home, name="home"),
    path("how-we-rank/", home.how_we_rank, name="how_we_rank"),
    path("search/", search.search, name="search"),
    path("search/suggestions/", search.suggestions, name="suggestions"),
    path("products/<int:pk>/", products.product, name="product"),
    path("products/<int:pk>/picture/", pictures.picture, name="picture"),
    path("products/<int:pk>/report/", problems.report_problem, name="report_problem"),
    path("out/<int:pk>/", leaving.out, name="out"),
    path("products/<int:pk>/share.jpg", pictures.share_product, name="share_product"),
    path("products/<int:pk>/<slug>/", products.product, name="product"),
    path("share.jpg", pictures.share_site, name="share_site"),
    path("pages/<slug>/", text_pages.text_page, name="text_page"),
    path("compare/", products.compare, name="compare"),
    path("categories/", browsing.categories, name="categories"),
    path("categories/<int:pk>/", browsing.category, name="category"),
    path("categories/<int:pk>/<slug>/", browsing.category, name="category"),
    path("shops/", browsing.shops, name="shops"),
    path("shops/<int:pk>/", browsing.shop, name="shop"),
    path("shops/<int:pk>/logo/", pictures.shop_logo, name="shop_logo"),
    path("basket/", basket.basket, name="basket"),
    path("basket/add/<int:pk>/", basket.add_to_basket, name="add_to_basket"),
    path("for-you/", for_you.for_you, name="for_you"),
    path("for-you/shelf/", for_you.shelf, name="for_you_shelf"),
    path("robots.txt", home.robots),
    path(
        "sitemap.xml",
        sitemap_views.index,
        {"sitemaps": SITEMAPS, "sitemap_url_name": "zone:sitemap"},
    ),
    path("sitemap-<section>.xml", sitemap_views.sitemap, {"sitemaps": SITEMAPS}, name="sitemap"),
]
