from tests.stores.reading import offers, read

HOME = "https://www.elpalaciodehierro.com/"
MENU = """<a class="b-categories_navigation-link_1" href="/hogar/">Hogar</a>
<a class="b-categories_navigation-link_2" href="/hogar/tazas/">Tazas</a>
<a class="b-categories_navigation-link_3" href="/hogar/tazas/">Ver todo</a><a href="/carrito">Bolsa</a>"""


def tile(number, prices):
    return f"""<article class="l-plp-grid_item m-product" data-pid="{number}">
    <div class="b-product" data-cnstrc-item-id="{number}" data-cnstrc-item-name="Taza {number}"
     data-cnstrc-item-price="450"><img src="/blank.gif" data-src="/{number}.jpg">
    <p class="b-product_tile-brand">Barro</p>
    <p class="b-product_tile-name"><a href="/barro-taza-{number}.html?cid=tazas">Taza</a></p>
    {prices}</div></article>"""


def price(kind, value):
    return (
        f'<p class="b-product_price-{kind}"><span class="b-product_price-value" content="{value}"></span></p>'
    )


def test_list_gives_its_two_tiles():
    pager = '<li class="b-next-btn"><a href="?params=%7B%22page%22%3A2%7D"></a></li>'
    tiles = tile(41, price("old", "1600.00") + price("sales", "1200.50")) + tile(42, "")
    result = read(f"{HOME}hogar/tazas/", MENU + tiles + pager)
    assert offers(result) == [("41", "Taza 41", 1200.5, 1600), ("42", "Taza 42", 450, None)]
    first = result.products[0]
    assert (first.url, first.image_url, first.brand) == (
        f"{HOME}barro-taza-41.html",
        f"{HOME}41.jpg",
        "Barro",
    )
    assert result.next_url == f"{HOME}hogar/tazas/?params=%7B%22page%22%3A2%7D"


def test_home_page_gives_the_menus_two_categories():
    result = read(HOME, MENU)
    assert (result.type, [link.url for link in result.links]) == (
        "hub",
        [f"{HOME}hogar/", f"{HOME}hogar/tazas/"],
    )


def test_menu_on_another_page_does_not_make_it_a_hub():
    assert read(f"{HOME}hogar/tazas/", MENU) is None


def test_tiles_on_a_product_page_are_no_list():
    assert read(f"{HOME}barro-jarra-43.html", tile(41, "")) is None
