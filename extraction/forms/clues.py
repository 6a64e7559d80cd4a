"""Word stems, in many languages, that give away what a form or a site is for."""

import re

_MARKS = str.maketrans({"_": r"[\W_]?", "<": r"(?<![^\W\d_])", ">": r"(?![^\W\d_])"})


def _stems(listed: str) -> re.Pattern[str]:
    """`<` and `>` pin a stem to a word's start and end; `_` is any separator, or none."""
    return re.compile("|".join(listed.translate(_MARKS).split()))


def mentions(clue: re.Pattern[str], text: str) -> bool:
    return clue.search(text.lower()) is not None


SEARCH = _stems("""
    search srch <find keyword <query <suche suchbegriff suchfeld suchform cherche <busca
    <busque <búsque pesquis procur <cerca ricerca <zoek szuka hled hľad hlad keres <sök
    <sok> <søg <søk <haku <hae> <caut <căut paiešk paiesk <iešk meklē <otsi pretra iskanje
    <arama <ara> <cari> tìm_kiếm tim_kiem поиск найти искать пошук знайти търс претра
    αναζήτ 検索 搜索 搜尋 查询 검색 بحث جستجو חיפוש ค้นหา खोज
""")
REFINE = _stems("""
    filt[er] szűr фильтр <sort(?!ie>) order_by <ordenar <ordina <trier <tri> řazení rendez
    сортир refine facet per_page pro_seite por_p[aá]gina par_page page_size <limit> 絞り込
    並び替 筛选 排序
""")
ACCOUNT = _stems("""
    log_in log_on sign_in sign_up regist passw user_name account anmeld connexion forgot
    recover <reset cadastr вход регистр
""")
MESSAGE = _stems("""
    e_mail <mail> newsletter subscri abonn contact kontakt comment message feedback enquir
    inquir <poll <vote подпис рассылк
""")
PURCHASE = _stems("""
    add_to_(cart|ba) cart_add <cart> basket checkout <qty quantity warenkorb panier
    carrito carrello koszyk корзин paypal coupon wish_list donat
""")
SETTING = _stems("<lang currency locale country <jump theme_select style_select")
PERSONAL = _stems("""
    e_mail <mail> phone <zip post_code postal <city <date check_in check_out captcha
    first_name last_name <min> <max> price <from> <to> location address
""")
QUERY_NAME = re.compile(r"(q|s|k|w|kw|qs|qry|key|text|terms?|words?|(key|search).*|query.*)$")

# The topics are extra terms for the goods classifier, so that what it learns from one language's
# word for "shop" holds for the others.
TOPICS = {
    "shop": _stems("""
        <shop shop> shopping <stores?> boutique tienda <lojas?> negozio sklep obchod
        webáruház webbolt butik winkel kauppa <magazin> mağaza parduotuv veikals trgovin
        магазин 通販 商城 商店 ショップ ストア 쇼핑 متجر فروشگاه outlet <retail wholesale <mall>
        marketplace
    """),
    "buy": _stems("""
        <buy kaufen bestell acheter <achat <vente <comprar <venta acquist vendita kopen
        <køb <köp <kjøp <kup koupit nákup vásár cumpăr satın купить купити продаж 購入 買い物
        购物 購物 구매 <sale> <order>
    """),
    "price": _stems("""
        <price <preis <prix precio preço prezz <prijs <pris> <pris[eo]r <cen[ayu]?> <ár>
        <árak <hinta fiyat цен[аыу] ціна 価格 价格 [$€£] cheap günstig billig barat discount
        rabatt <deals?> offert ofert <promo скидк shipping delivery versand livraison
        envío entrega доставк
    """),
    "goods": _stems("""
        produ[ck]t(?!i[ov]) produit produto prodott <items?> <sku <varer zboží termék ürün
        tuote товар 商品 产品 catalog katalog каталог <brands?> <marke> <marque <marca
        manufacturer hersteller <goods merchandise <cart> basket warenkorb panier
    """),
    "wares": _stems("""
        cloth apparel fashion <shoes jewel accessor acess[oó]ri zubehör furniture möbel
        meuble <gifts?> <toys <bags shirts jackets dresses supplies equipment <parts>
        electronics cosmetic perfum parfum <mode> <moda> kleidung schuhe vêtement
        chaussure <ropa> zapat abbigliamento <obuv odzież одежд обувь аксессуар мебел
        запчаст
    """),
    "editorial": _stems("""
        for[ou]m?> forum форум blog <news> noticia notícia nachricht actualit nyhe новост
        wiki <topics?> thread <posts> <articles> communit comunidad discussion question
        <faq support <help tutorial universi универс college school <jobs?> recipe
        download <hotel travel magazine> portal journal <rent> <movies?> association
        society government
    """),
}
