"""Amazon's product page. It is a megabyte or two, so it is read from `page.tree` and not parsed again."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scraping import urls
from scraping.availability import parse_availability
from scraping.extract.markup.plain_text import element_paragraphs, one_line
from scraping.extract.page import Page
from scraping.gtin import isbn_as_gtin
from scraping.item import Availability, Item, Review, Variant
from scraping.prices import find_currency, parse_price, valid_old_price

Scope = LexborNode | LexborHTMLParser

_TITLES = ("#productTitle", "#ebooksProductTitle", '[id$="Title_feature_div"] h1', "h1#title", "#btAsinTitle")
# Best first: the price beside the title, in the buy box, of the chosen format, and from other sellers.
_PRICES = (
    ".priceToPay, .apexPriceToPay",
    "#priceblock_dealprice, #priceblock_saleprice, #priceblock_pospromoprice",
    "#priceblock_ourprice",
    '[id^="corePrice"] .a-price:not(.a-text-price)',
    "#price_inside_buybox, #newBuyBoxPrice, #kindle-price, #buyNewSection .offer-price, #buybox span#price",
    "#buybox .offer-price, #usedBuySection .a-color-price",
    "#tmmSwatches .selected .a-color-price, #tmmSwatches .selected .slot-price",
    '#dmusic_buy_box [id^="dmusic_digital_buy_button"] .a-text-bold',
    "#olp_feature_div .a-color-price, #olp-upd-new .a-color-price, #olp-upd-new-used .a-color-price",
)
_OLD_PRICES = (
    '.basisPrice .a-text-price, [id^="corePrice"] .a-text-price[data-a-strike="true"]',
    ".priceBlockStrikePriceString, #price .a-text-strike, #listPrice, #buyBoxInner .a-text-strike",
)
_SPEC_ROWS = (
    "#productOverview_feature_div tr, #prodDetails tr, #technicalSpecifications_section_1 tr,"
    "#detailBullets_feature_div li > .a-list-item"
)
_DESCRIPTIONS = (
    "#productDescription",
    "#bookDescription_feature_div .a-expander-content",
    "#feature-bullets ul",
)
_BYLINE = re.compile(
    r"[^:：]{3,12}[:：]\s*(.+)|visit the (.+) store|besuchen? (?:sie )?den (.+)-store|(.+)のストアを表示"
    r"|(?:visite[rz]? la boutique|visita lo store di|visita la tienda de|visite a loja) (.+)"
    r"|de (.+) store openen",
    re.IGNORECASE,
)
_BARCODE_NAME = re.compile(r"UPC|EAN|GTIN|ISBN|Global Trade", re.IGNORECASE)
# "4.6 out of 5", or in Japanese "5つ星のうち4.6".
_STARS = re.compile(r"[0-5][.,]\d|[0-5](?=\s)")


def read_product_page(page: Page, asin_in_url: str | None, local_currency: str | None) -> Item | None:
    tree = page.tree
    # The page may show one variant of the product that the address names.
    asin = _attribute(tree, "input#ASIN", "value") or asin_in_url
    title = _text(tree, *_TITLES)
    if not (asin and title):
        return None
    offer = tree.css_first("#ppd") or tree
    availability = _availability(offer)
    shown = "" if availability == "out_of_stock" else _price_text(offer, _PRICES)
    currency = find_currency(shown, host=urls.site_host(page.url)) or local_currency
    price = parse_price(shown, currency=currency)
    specs = _specs(tree)
    return Item(
        url=_address(page, asin),
        title=title,
        price=price,
        old_price=valid_old_price(parse_price(_price_text(offer, _OLD_PRICES), currency=currency), price),
        currency=currency,
        availability=availability or ("in_stock" if price else None),
        external_id=asin,
        sku=asin,
        gtin=_gtin(specs),
        brand=_brand(offer),
        image_url=_image(page),
        category=" > ".join(_texts(tree, "#wayfinding-breadcrumbs_feature_div a")) or None,
        description=_description(tree),
        specs=specs,
        rating=rating_in(_text(offer, "#acrPopover .a-icon-alt")),
        review_count=_count(_text(offer, "#acrCustomerReviewText")),
        reviews=[_review(node) for node in tree.css('[data-hook="review"]')],
        variants=_variants(page, offer),
    )


def rating_in(text: str | None) -> float | None:
    stars = _STARS.search(text or "")
    return float(stars[0].replace(",", ".")) if stars else None


def _price_text(offer: Scope, choices: tuple[str, ...]) -> str:
    for css in choices:
        for node in offer.css(css):
            # The amount is written twice: for screen readers (sometimes left blank), and in pieces.
            text = _text(node, ".a-offscreen") or _pieced_amount(node) or node.text()
            if parse_price(text):
                return text
    return ""


def _pieced_amount(node: LexborNode) -> str | None:
    whole = re.sub(r"\D", "", _text(node, ".a-price-whole") or "")
    cents = _text(node, ".a-price-fraction") or "00"
    return f"{_text(node, '.a-price-symbol') or ''} {whole}.{cents}" if whole else None


def _availability(offer: Scope) -> Availability | None:
    stated = parse_availability(_text(offer, "#availability span", "#availability") or "")
    if offer.css_first("#add-to-cart-button, #buy-now-button"):
        return stated or "in_stock"
    if offer.css_first("#outOfStock"):
        return "out_of_stock"
    return stated or ("in_stock" if offer.css_first("#buybox-see-all-buying-choices") else None)


def _brand(offer: Scope) -> str | None:
    byline = _text(offer, "a#bylineInfo", "a#brand")
    named = _BYLINE.fullmatch(byline or "")
    return _text(offer, ".po-brand td + td") or (named[named.lastindex or 0] if named else byline)


def _specs(tree: Scope) -> dict[str, str]:
    specs: dict[str, str] = {}
    for row in tree.css(_SPEC_ROWS):
        cells = [cell for cell in row.iter() if cell.tag in ("th", "td", "span")]
        # Ranks and stars are links, and change every hour.
        if len(cells) == 2 and not row.css_first('a[href*="bestsellers"], .a-icon-star, script'):
            name, value = (one_line(cell.text()) for cell in cells)
            if name and value:
                specs.setdefault(name.rstrip(" :："), value)
    return specs


def _gtin(specs: dict[str, str]) -> str | None:
    codes = (code for name, value in specs.items() if _BARCODE_NAME.match(name) for code in value.split())
    return next(filter(None, map(isbn_as_gtin, codes)), None)


def _image(page: Page) -> str | None:
    image = "#landingImage, #imgBlkFront, #ebooksImgBlkFront, #digitalMusicProductImage_feature_div img"
    addresses = (page.absolute(_attribute(page.tree, image, name)) for name in ("data-old-hires", "src"))
    return next(filter(None, addresses), None)


def _description(tree: Scope) -> str | None:
    texts = (element_paragraphs(node) for css in _DESCRIPTIONS if (node := tree.css_first(css)))
    return next(filter(None, texts), None)


def _review(node: LexborNode) -> Review:
    return Review(
        rating=rating_in(_text(node, '[data-hook$="star-rating"]')),
        title=_text(
            node, '[data-hook="review-title"] > span:not(.a-letter-space)', '[data-hook="review-title"]'
        ),
        text=_text(node, '[data-hook="review-collapsed"]', '[data-hook="review-body"]'),
    )


def _variants(page: Page, offer: Scope) -> list[Variant]:
    variants: dict[str, Variant] = {}
    for swatch in offer.css('#twister li[data-defaultasin], [id^="inline-twister"] li[data-asin]'):
        if asin := swatch.attributes.get("data-defaultasin") or swatch.attributes.get("data-asin"):
            title = _attribute(swatch, "img", "alt") or _text(swatch, ".twisterTextDiv", ".swatch-title-text")
            variants.setdefault(
                asin, Variant(external_id=asin, title=title, url=_address(page, asin), sku=asin)
            )
    return list(variants.values())


def _address(page: Page, asin: str) -> str:
    return f"{urls.origin(page.url)}/dp/{asin}"


def _count(text: str | None) -> int | None:
    digits = re.sub(r"\D", "", text or "")
    return int(digits) if 0 < len(digits) < 10 else None


def _texts(scope: Scope, css: str) -> list[str]:
    return [text for node in scope.css(css) if (text := one_line(node.text()))]


def _text(scope: Scope, *choices: str) -> str | None:
    return next((text for css in choices for text in _texts(scope, css)), None)


def _attribute(scope: Scope, css: str, name: str) -> str | None:
    node = scope.css_first(css)
    return one_line(node.attributes.get(name)) if node else None
