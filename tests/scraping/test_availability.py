import pytest

from scraping.availability import parse_availability

PHRASES = {
    "in_stock": [
        "https://schema.org/InStock", "LimitedAvailability", "in_stock", "true", "Only 3 left!",
        "Almost sold out", "5 in stock (can be backordered)", "Disponible", "Есть в наличии",
        "Sofort lieferbar", "En stock", "Em estoque", "Disponibilità immediata", "Dostępny", "Op voorraad",
        "在庫あり",
    ],
    "out_of_stock": [
        "http://schema.org/OutOfStock", "out of stock", "SOLD OUT", "0 in stock", "Not currently available",
        "Email me when available", "No disponible", "AGOTADO", "Нет в наличии", "Derzeit nicht verfügbar",
        "Ce produit n'est plus disponible", "EPUISE", "Produto indisponível", "Non disponibile",
        "Brak w magazynie", "Tijdelijk niet op voorraad", "일시품절",
    ],
    "preorder": [
        "https://schema.org/PreSale", "BackOrder", "Pre-order now", "Out of stock, available for pre-order",
        "Preventa", "Под заказ", "Jetzt vorbestellen", "Précommande", "Pré-venda", "Preordina",
        "Przedsprzedaż",
    ],
    None: ["", "Free delivery", "Available colours", "Stockholm", "Made in Stockport"],
}  # fmt: skip


@pytest.mark.parametrize(("text", "stock"), [(text, stock) for stock in PHRASES for text in PHRASES[stock]])
def test_stock_is_read_in_each_language(text, stock):
    assert parse_availability(text) == stock
