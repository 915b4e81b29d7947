"""The fast way to read a list gives what the full reader gives."""

import random
from decimal import Decimal
from html import escape

import pytest

from scraping.extract import automatic, extract
from scraping.extract.profile.template_learning import learn_layout, with_layout
from scraping.response import Response
from tests.checks.shop import catalogue, news
from tests.checks.test_cards import trade_price_first

WORDS = ["Amber", "Birch", "Café", "Dune", "Oak & Ash", "Fern", "Slate", "Linen", "Copper", "Garden"]
MONEY = [
    lambda amount: f"€{amount:,}",
    lambda amount: f"{amount:,}".replace(",", " ").replace(".", ",").replace(" ", ".") + "&nbsp;€",
    lambda amount: f'<bdi><span class="sign">£</span>{amount}</bdi>',
    lambda amount: f"${amount} CAD",
    lambda amount: f"¥{amount * 100:,.0f}",
]
CARDS = [
    '<li class="card post-{number}"><a href="{link}"><img src="{picture}" alt="{title}"></a>'
    '<span class="brand">{brand}</span><h3><a href="{link}">{title}</a></h3>{stars}'
    '<div class="price">{before}<span>{price}</span></div><p class="stock">{stock}</p></li>',
    '<div class="col"><article class="product" data-id="{number}"><a href="{link}" title="{title}">'
    '<img src="/blank.gif" data-src="{picture}"><h2 class="name">{title}</h2></a>'
    '<p class="description">{about}</p><b class="price">{price}</b> {before}<small>{stock}</small>'
    '<input type="hidden" name="token" value="{token}"><button>Add to cart</button></article></div>',
    '<div class="tile"><img src="{picture}"><a href="{link}">{title}</a>'
    '{before}<span class="cost">{price}</span>'
    '<a href="/wishlist?add={number}">Save</a>{stars}<i>{stock}</i></div>',
]
FORMER = ["<del>{}</del>", '<span class="old-price">{}</span>', "<span>RRP {}</span>", "<span>{}</span>"]
# What a shop may put into a card of its usual form, and what changes how that card must be read.
ODDITIES = [
    {"title": 'Pan, 12" wide'},
    {"title": "Gift card €50"},
    {"title": "A long name that was cut…"},
    {"title": "Sold out"},
    {"title": ""},
    {"amount": Decimal("0.00")},
    {"amount": Decimal("1234.50")},
    {"ratio": Decimal("0.9")},
    {"ratio": Decimal(1)},
    {"ratio": Decimal(30)},
    {"stock": "0 in stock"},
    {"stock": "Pre-order"},
    {"stock": "Sponsored"},
    {"about": "Out of stock"},
    {"about": "Sponsored"},
    {"brand": "Made by:"},
    {"picture": "/img/placeholder.png"},
    {"link": "/c/mugs"},
    {"link": "/p/twice"},
    {"link": "https://ads.example/p/1"},
    {"link": "/cart/add?id=4"},
    {"link": "/p/7?utm_source=list&amp;size=2"},
]


class Theme:
    def __init__(self, chance):
        self.chance, self.number = chance, 100
        self.card, self.money, self.former = map(chance.choice, (CARDS, MONEY, FORMER))
        self.toolbar = chance.choice(["", '<ul class="grid"><b><a href="?sort=name">Sort</a></b></ul>'])

    def one_card(self, oddity):
        chance, self.number = self.chance, self.number + 1
        title = f"{' '.join(chance.sample(WORDS, 2))} mug {self.number}"
        stars = f'<span class="rating" aria-label="{chance.randrange(30, 50) / 10} out of 5 stars"></span>'
        values = {
            "number": self.number,
            "title": title,
            "link": f"/p/mug-{self.number}",
            "picture": f"/img/{self.number}.jpg",
            "brand": chance.choice(["Alder", "Brook Home"]),
            "about": f"Glazed by hand in {chance.choice(WORDS)} tones, and safe in the dishwasher.",
            "stock": chance.choice([f"{chance.randrange(1, 30)} in stock"] * 4 + ["Out of stock"]),
            "stars": stars,
            "token": chance.randbytes(8).hex(),
            "amount": Decimal(chance.randrange(1000, 9000)).scaleb(-2),
            "ratio": chance.choice([None, None, Decimal("1.5")]),
        } | oddity
        former = values["ratio"] and (values["amount"] * values["ratio"]).quantize(values["amount"])
        values |= {"title": escape(values["title"]), "price": self.money(values["amount"])}
        return self.card.format(**values, before=self.former.format(self.money(former)) if former else "")

    def page(self):
        chance = self.chance
        oddity = chance.choice(ODDITIES) if chance.random() < 0.5 else {}
        oddities = chance.sample([oddity, oddity, {}, {}, {}, {}], 5)
        cards = "".join(map(self.one_card, oddities))
        heading = chance.choice(["Our range"] * 15 + ["You may also like"])
        below = "".join(self.one_card({}) for _ in range(chance.choice([0] * 15 + [8])))
        style = chance.choice([""] * 15 + [".price, .cost { display: none }"])
        grid = f'{self.toolbar}<ul class="grid">{cards}</ul>'
        body = f"<h1>Mugs</h1><h2>{heading}</h2>{grid}<section>{below}</section>"
        html = f'<html lang="en"><meta charset="utf-8"><style>{style}</style><main>{body}</main></html>'
        return Response("https://shop.example/c/mugs", html.encode())


@pytest.mark.parametrize("seed", range(12))
def test_layouts_give_the_products_of_the_full_reader(seed):
    theme, layouts, read_fast = Theme(random.Random(seed)), [], 0
    for _ in range(80):
        response = theme.page()
        found = extract(response, "list", keep_cards=True, layouts=layouts)
        if found.by_layout:
            read_fast += 1
            assert found.public() == extract(response, "list").public(), response.body.decode()
        elif found.page and (layout := learn_layout(found.page, found.cards, found.products, ())):
            layouts = with_layout(layouts, layout)
    # Two amounts that nothing tells apart are left to the full reader, which compares the cards.
    assert read_fast >= (1 if theme.former == FORMER[-1] else 20)


@pytest.fixture
def searches(monkeypatch):
    """The addresses of the pages that the full reader is given."""
    addresses, read_list = [], automatic.read_list
    monkeypatch.setattr(automatic, "read_list", lambda page: addresses.append(page.url) or read_list(page))
    return addresses


def test_proved_layout_is_read_without_a_search_and_as_the_profile_learned(crawler, shop, searches):
    shop.products = {number: {"price": "12.50", "category": "mugs"} for number in range(1, 49)}
    shop.card = trade_price_first
    source = crawler.add(f"{shop.url}/c/mugs")
    crawler.crawl(source)
    searches.clear()
    shop.products[8]["price"], shop.products[30]["price"] = "15.00", "11.25"
    run = crawler.crawl(source)
    assert (run.state, run.detail) == ("complete", "")
    assert (catalogue(), news(), searches) == (shop.truth(), [("price", 8), ("price", 30)], [])


def test_cards_that_no_page_bears_out_are_always_read_in_full(crawler, shop, searches):
    shop.product_address = "^/nowhere/(1)"
    shop.link = lambda number: f"/lost/{number}"
    source = crawler.add(f"{shop.url}/c/mugs")
    crawler.crawl(source)
    searches.clear()
    shop.products[8]["price"] = "15.00"
    crawler.crawl(source)
    assert (catalogue(), len(searches)) == (shop.truth(), 1)
