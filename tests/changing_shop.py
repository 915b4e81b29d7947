"""A shop with a full catalogue, and the things that real shops do between two runs."""

import json
from decimal import Decimal
from itertools import product
from urllib.parse import parse_qs, urlsplit

from tests.shop import Reply, Shop, document

_NAMES = [
    f"{look} {material} {thing}"
    for material, look, thing in product(
        ["Oak", "Copper", "Linen", "Slate", "Cork", "Glass"],
        ["Nordic", "Rustic", "Urban", "Coastal", "Vintage"],
        ["Lamp", "Tray", "Vase", "Stool", "Clock", "Bowl", "Frame"],
    )
]


class ChangingShop(Shop):
    """Cards show title, picture and price. A product's own page adds its SKU, brand and stock.

    `way_in` is what its home page leads to: "menu", "feed" or "sitemap".
    """

    def __init__(self, products=24, categories=("home",), page_size=8, way_in="menu", first_number=1):
        super().__init__(0, categories, page_size)
        self._made, self.way_in = first_number - 1, way_in
        # Products live at /<folder>/<number>. Those of earlier folders answer 301 or 404.
        self.folder, self.redirecting_folders = "products" if way_in == "feed" else "p", set()
        self.link_suffix = ""
        self.cards_show_stock = True
        # On sale at their own address, but on no list.
        self.unlisted = set()
        # What the lists, and the product pages, multiply each price by.
        self.card_factor = self.page_factor = 1
        self.cards_say_sold_out = self.states_total = False
        # Puts a list page's products in order, anew for each request.
        self.order = list
        for _ in range(products):
            self.add()

    def add(self):
        self._made = number = self._made + 1
        name = _NAMES[number * 11 % len(_NAMES)]
        self.products[number] = {
            "title": name if number <= len(_NAMES) else f"{name} {number}",
            "price": f"{20 + number % 1000}.50",
            "category": self.categories[number % len(self.categories)],
            "in_stock": True,
        }
        return number

    def reprice(self, number, factor):
        item = self.products[number]
        item["price"] = _times(item["price"], factor)

    def rename_category(self, old, new):
        self.categories[self.categories.index(old)] = new
        for item in self.products.values():
            item["category"] = new if item["category"] == old else item["category"]

    def address(self, number):
        return f"{self.url}/{self.folder}/{number}"

    def product_requests(self):
        return self.paths(f"/{self.folder}/")

    def usual(self, address):
        parts = urlsplit(address)
        kind, _, name = parts.path[1:].partition("/")
        page = int(parse_qs(parts.query).get("page", ["1"])[0])
        if kind == "c" and name in self.categories:
            return self._category(name, page)
        if kind == self.folder and name.isdigit() and int(name) in self.products:
            return self.product_page(int(name))
        if kind in self.redirecting_folders:
            return Reply("", 301, {"Location": f"/{self.folder}/{name}"})
        if kind == "robots.txt":
            return Reply("User-agent: *\nDisallow: /cart\n")
        if kind == "sitemap.xml" and self.way_in == "sitemap":
            return self.sitemap(f"/{self.folder}/{number}" for number in self._listed())
        if kind == "products.json" and self.way_in == "feed":
            return self._feed(self._listed()[(page - 1) * 250 : page * 250])
        return Reply(self.framed("Hearth", "<h1>Welcome</h1>")) if kind == "" else super().usual("/nothing")

    def framed(self, title, content):
        """A page with the shop's menu and footer."""
        names = self.categories if self.way_in != "sitemap" else []
        menu = "".join(f'<li><a href="/c/{name}">{name.title()}</a></li>' for name in names)
        logo = '<a href="/"><img src="/logo.png" alt="Hearth"></a>'
        header = f"<header>{logo}<nav><ul>{menu}</ul></nav></header>"
        footer = "<footer><p>Free delivery from €50.00</p></footer>"
        return document(title, f"{header}<main>{content}</main>{footer}")

    def card(self, number):
        item = self.products[number]
        link = f"/{self.folder}/{number}{self.link_suffix}"
        stock = (
            f"<p>{'In stock' if self._listed_in_stock(item) else 'Sold out'}</p>"
            if self.cards_show_stock
            else ""
        )
        price = f'<span class="price">€{_times(item["price"], self.card_factor)}</span>'
        picture = f'<img src="{_picture(item)}">'
        return f'<li class="card"><a href="{link}">{picture}<h3>{item["title"]}</h3></a>{price}{stock}</li>'

    def product_page(self, number):
        item = self.products[number]
        title, price = item["title"], _times(item["price"], self.page_factor)
        stock = "InStock" if item["in_stock"] else "OutOfStock"
        markup = {
            "@type": "Product",
            "name": title,
            "sku": item.get("sku", f"SKU-{title.replace(' ', '').upper()}"),
            "brand": "Hearth",
            "image": self.url + _picture(item),
            "offers": {"@type": "Offer", "price": price, "priceCurrency": "EUR", "availability": stock},
        }
        head = f'<link rel="canonical" href="{self.address(number)}">'
        script = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
        page = self.framed(title, f'{script}<h1>{title}</h1><p class="price">€{price}</p>')
        return Reply(page.replace("</head>", f"{head}</head>"))

    def _category(self, name, page):
        listed = self.order(
            [number for number in self._listed() if self.products[number]["category"] == name]
        )
        cards = "".join(map(self.card, listed[(page - 1) * self.page_size : page * self.page_size]))
        more = len(listed) > page * self.page_size
        pager = f'<a rel="next" href="/c/{name}?page={page + 1}">Next</a>' if more else ""
        grid = f'<ul class="products">{cards}</ul>' if cards else "<p>There are no products here.</p>"
        total = f"<p>{len(listed)} products</p>" if self.states_total else ""
        return Reply(self.framed(name.title(), f"<h1>{name.title()}</h1>{total}{grid}{pager}"))

    def _feed(self, numbers):
        products = []
        for number in numbers:
            item = self.products[number]
            price, available = _times(item["price"], self.card_factor), self._listed_in_stock(item)
            variant = {"id": number, "title": "Default Title", "price": price, "available": available}
            products.append(
                {"id": number, "title": item["title"], "handle": str(number), "variants": [variant]}
            )
        return Reply(json.dumps({"products": products}), headers={"Content-Type": "application/json"})

    def _listed(self):
        return [number for number in self.products if number not in self.unlisted]

    def _listed_in_stock(self, item):
        return item["in_stock"] and not self.cards_say_sold_out


def _picture(item):
    return f"/i/{item.get('picture', item['title']).replace(' ', '-')}.jpg"


def _times(price, factor):
    return str((Decimal(price) * Decimal(str(factor))).quantize(Decimal("0.01")))
