from tests.stores.reading import offers, read

LIST = "https://mrgeek.ru/category/podarki/"


def card(slug, title, price):
    return f"""<div class="good_inner"><div class="foto"><img src="//storage.mrgeek.ru/{slug}.jpg"></div>
    <a class="subject" href="/product/{slug}/">{title}</a><span class="descr">В подарок.</span>
    <div class="price"><span class="totalPrice">{price}</span> руб.</div></div>"""


def test_list_gives_its_two_cards():
    pager = '<a rel="next" href="?page=2">Дальше</a>'
    result = read(LIST, card("kruzhka", "Кружка", "1 290") + card("brelok", "Брелок", "90") + pager)
    assert offers(result) == [("kruzhka", "Кружка", 1290, None), ("brelok", "Брелок", 90, None)]
    assert (result.products[0].currency, result.next_url) == ("RUB", f"{LIST}?page=2")


def test_unknown_layout_is_left_to_automatic_extraction():
    assert read(LIST, '<div class="tile"><a href="/product/kruzhka/">Кружка</a></div>') is None
