"""Pairs written for this project, in the styles of real shops. The labels are model-labelled."""

import json

import pytest

from comparison.matcher.catalogues import match_catalogues
from comparison.matcher.features import DIRECTIONS
from comparison.matcher.listing import ListingFacts
from comparison.matcher.model import WEIGHTS

GTIN, OTHER_GTIN = "4006381333931", "5901234123457"

SAME = [
    (
        "Sony WH-1000XM5 Wireless Headphones Black",
        "SONY WH1000XM5 noise cancelling over-ear headphones - black",
    ),
    ("Brewmaster K-200W kettle", "Kettle Brewmaster K 200 W, 1.7 l"),
    ("Melitta Coffee Filters Size 4, 100 pack", "Melitta coffee filter size 4 (100 pcs)"),
    ("Lavazza Qualità Oro Beans 1 kg", "LAVAZZA Qualita Oro coffee beans, 1000g"),
    ("Hario V60 Ceramic Dripper 02 White", "V60 Dripper 02 ceramic, white | Hario"),
    ("Samsung Galaxy S24 128GB Onyx Black", "Samsung Galaxy S24 5G 128 GB Smartphone - Onyx Black"),
    ("LEGO Technic 42151 Bugatti Bolide", "Bugatti Bolide 42151 LEGO® Technic™ building set"),
    ("Bialetti Moka Express 6 Cup", "Bialetti Moka Express stovetop espresso maker, 6 cups"),
    ("Stanley Classic Bottle 1.0 L Green", "Stanley Classic Legendary Bottle 1L green"),
    (
        "Le Creuset Signature Round Casserole 24cm Volcanic",
        "Le Creuset 24 cm Signature Cast Iron Round Casserole - Volcanic",
    ),
    ("Bosch Akkuschrauber GSR 12V-15 blau", "BOSCH GSR 12V-15 Akku-Bohrschrauber, Blau"),
    ("Чайник Redmond RK-G178 черный", "Электрический чайник REDMOND RK-G178, чёрный"),
    ("Coca-Cola Zero 6 x 330 ml", "Coca Cola Zero 330ml, pack of 6"),
    (
        "Fellow Stagg EKG Kettle Matte Black",
        "Fellow Stagg EKG Electric Pour-Over Kettle (Matte Black) - Free Shipping",
    ),
    (
        ListingFacts("Mead notebook, 100 sheets", "Mead", "06622", price=3),
        ListingFacts("Mead spiral notebook", "Mead", "06622", price=6),
    ),
    ("AeroPress Original Coffee Maker", "Aeropress coffee maker original"),
    ("Comandante C40 MK4 Hand Grinder Black", "Comandante C40 MK4 Nitro Blade grinder, black"),
    (
        "Moleskine Classic Notebook Large Ruled Black",
        "Moleskine Classic Ruled Notebook, Large, Black, Hard Cover",
    ),
    ("Logitech MX Master 3S Graphite", "Logitech MX Master 3S Wireless Mouse - Graphite"),
]
TWINS = [
    ("Brewmaster K-200W kettle", "Brewmaster K-200B kettle"),
    ("Brewmaster K-200 kettle", "Brewmaster K-2000 kettle"),
    ("Sony WH-1000XM5 Wireless Headphones", "Sony WH-1000XM4 Wireless Headphones"),
    ("Sony WH-1000XM5 Wireless Headphones", "Sony WF-1000XM5 Wireless Earbuds"),
    ("Sony WH-1000XM5 Headphones", "Sony WH-1000XM5 Headphones (Refurbished)"),
    ("Sony WH-1000XM5 Headphones", "Replacement ear pads for Sony WH-1000XM5 Headphones"),
    ("Sony WH-1000XM5 Headphones", "Sony WH-1000XM5 Headphones Carrying Case"),
    ("Melitta Coffee Filters Size 4, 100 pack", "Melitta Coffee Filters Size 4, 200 pack"),
    ("Melitta Coffee Filters Size 4, 100 pack", "Melitta Coffee Filters Size 2, 100 pack"),
    ("Hario V60 Paper Filters 100", "Hario V60 Paper Filters 200"),
    ("Hario V60 Ceramic Dripper 01 White", "Hario V60 Ceramic Dripper 02 White"),
    ("Hario V60 Ceramic Dripper White", "Hario V60 Plastic Dripper White"),
    ("Lavazza Qualità Oro Beans 1 kg", "Lavazza Qualità Oro Beans 250 g"),
    ("Lavazza Qualità Oro Beans 1 kg", "Lavazza Qualità Rossa Beans 1 kg"),
    ("Lavazza Qualità Oro Beans 1 kg", "Lavazza Qualità Oro Ground 1 kg"),
    ("Lavazza Qualità Oro Beans 1 kg", "2 x Lavazza Qualità Oro Beans 1 kg"),
    ("Samsung Galaxy S24 128GB Black", "Samsung Galaxy S24 256GB Black"),
    ("Samsung Galaxy S24 128GB Black", "Samsung Galaxy S24+ 128GB Black"),
    ("Samsung Galaxy S24 128GB Black", "Samsung Galaxy S24 FE 128GB Black"),
    ("Apple iPhone 15 128GB", "Apple iPhone 15 Pro 128GB"),
    ("Apple iPhone 15 128GB", "Apple iPhone 14 128GB"),
    ("Apple iPhone 15", "Apple iPhone 15 Silicone Case"),
    ("Bialetti Moka Express 6 Cup", "Bialetti Moka Express 3 Cup"),
    ("Stanley Classic Bottle 1 L Green", "Stanley Classic Bottle 1.4 L Green"),
    ("Norra Linen Shirt Navy M", "Norra Linen Shirt Navy XL"),
    ("Norra Linen Shirt Navy", "Norra Linen Shirt Teal"),
    ("Nike Pegasus 41 Men's Running Shoes", "Nike Pegasus 41 Women's Running Shoes"),
    ("Logitech MX Master 3S Mouse", "Logitech MX Master 3 Mouse"),
    ("Baratza Encore Grinder", "Baratza Encore ESP Grinder"),
    ("AeroPress Coffee Maker", "AeroPress Go Coffee Maker"),
    ("Philips Hue White E27 bulb", "Philips Hue White E14 bulb"),
    ("Duracell Plus AA batteries 8 pack", "Duracell Plus AAA batteries 8 pack"),
    ("Catan Board Game", "Catan Board Game Seafarers Expansion"),
    ("Wool Rug 120 x 180 cm grey", "Wool Rug 160 x 230 cm grey"),
    ("Yankee Candle Vanilla Cupcake Large Jar", "Yankee Candle Black Cherry Large Jar"),
    ("Dyson V15 Detect Vacuum", "Dyson V15 Detect Vacuum + Floor Dok Bundle"),
    ("Canon EOS R50 Body", "Canon EOS R50 + 18-45mm Lens Kit"),
    ("Kingston DataTraveler 101 8GB", "Kingston DataTraveler 108 8GB"),
    ("HP 61 Black Ink Cartridge", "HP 61XL Black Ink Cartridge"),
    ("SanDisk 8GB SDHC Memory Card", "SanDisk 8GB microSDHC Memory Card"),
    (
        ListingFacts("Canon NB-4L battery", "Canon", "NB-4L"),
        ListingFacts("Battery for Canon NB-4L", "Wasabi"),
    ),
    (
        ListingFacts("Canon NB-4L battery", "Canon", "NB-4L"),
        ListingFacts("Replacement Canon NB-4L battery", "Maxi"),
    ),
    (
        ListingFacts("Acme Mug", "Acme", "MG-10", price=5),
        ListingFacts("Acme Mug 6 pack", "Acme", "MG-10", price=27),
    ),
    ("Garmin Forerunner 265 Black", "Garmin Forerunner 265S GPS Running Watch - Black"),
    ("Royal Canin Maxi Adult 15kg", "Royal Canin Maxi Puppy Dry Dog Food 15 kg"),
    ("Chanel No 5 Eau de Parfum 50ml", "Chanel No 5 Eau de Toilette Spray 50ml"),
    ("Lavazza Espresso Beans 1kg", "Lavazza Espresso Decaf Beans 1kg"),
    ("Levi's 501 Jeans W32 L32", "Levi's 501 Jeans W32 L34"),
    (
        ListingFacts("Chemex 6 Cup Classic", price=45),
        ListingFacts("Chemex Classic 6 Cup Wood Collar", price=15),
    ),
    ("FIFA 23 for Xbox", "FIFA 23 for PlayStation"),
    ("Nintendo Switch Console", "Nintendo Switch OLED Console"),
]


def listing(given):
    return ListingFacts(given) if isinstance(given, str) else given


def pairs(ours, *theirs):
    return {found.theirs: found for found in match_catalogues([listing(ours)], list(map(listing, theirs)))}


def state(ours, theirs):
    return {found.state for found in pairs(ours, theirs).values()}


@pytest.mark.parametrize(("one", "other"), SAME)
def test_one_thing_under_two_names_is_matched(one, other):
    assert state(one, other) == state(other, one) == {"matched"}


@pytest.mark.parametrize(("one", "other"), TWINS)
def test_near_twin_is_not_matched_even_when_it_is_the_only_candidate(one, other):
    assert "matched" not in state(one, other) | state(other, one)


def test_gtin_matches_whatever_the_titles_and_its_length():
    (found,) = pairs(
        ListingFacts("Blue mug", gtins=("036000291452",)), ListingFacts("Taza", gtins=("0036000291452",))
    ).values()
    assert (found.state, found.score, found.evidence) == ("matched", 1, ["Same GTIN: 036000291452."])


@pytest.mark.parametrize(
    ("theirs", "doubt"),
    [
        (ListingFacts("Acme Mug 2 pack", gtins=(OTHER_GTIN,)), "The GTINs differ."),
        (
            ListingFacts("Acme Mug 2 pack, refurbished", gtins=(GTIN,)),
            "Another condition: new against refurbished.",
        ),
        (
            ListingFacts("Acme Mug 6 pack", gtins=(GTIN,)),
            "Another pack size: 2 against 6. Compare by unit price.",
        ),
        (ListingFacts("Acme Mug 2 pack", mpn="MG-11"), "Another part number: MG-10 against MG-11."),
    ],
)
def test_doubt_is_given_in_words(theirs, doubt):
    (found,) = pairs(ListingFacts("Acme Mug 2 pack", mpn="MG-10", gtins=(GTIN,)), theirs).values()
    assert (found.state, found.evidence[0]) == ("suggested", doubt)


def test_evidence_quotes_words_as_they_are_written():
    (found,) = pairs("Acme KX-200 speaker stand", "Acme KX-200 speaker stand, Euro series").values()
    assert "Only the second says: euro, series." in found.evidence


def test_part_number_needs_its_brand():
    ours = ListingFacts("Cordless drill", "Makita", "DF333")
    assert state(ours, ListingFacts("Makita Akku-Bohrschrauber", mpn="df-333")) == {"matched"}
    assert "matched" not in state(ours, ListingFacts("Dog food", "Pedigree", "DF333"))


def test_one_part_number_outweighs_careless_measures_but_no_colour():
    ours = ListingFacts("Laptop sleeve 15.6 inch black", "Targus", "TSS-124")
    assert state(ours, ListingFacts("Targus sleeve 12 x 17 inch", mpn="TSS124")) == {"matched"}
    assert state(ours, ListingFacts("Targus laptop sleeve 15.6 inch red", mpn="TSS124")) == {"suggested"}


def test_another_pack_is_offered_beside_the_match():
    found = pairs("Melitta Filters 100 pack", "Melitta Filters 200 pack", "Melitta Filters, 100 pcs")
    assert {place: pair.state for place, pair in found.items()} == {0: "suggested", 1: "matched"}


def test_another_pack_of_another_size_is_not_offered():
    assert not pairs("Fluted Planter 14 cm", "Fluted Planter 22 cm, 2-pack")


def test_item_that_fits_two_twins_is_matched_with_neither():
    found = pairs("Samsung Galaxy S24", "Samsung Galaxy S24 128GB", "Samsung Galaxy S24 256GB")
    assert [pair.state for pair in found.values()] == ["suggested", "suggested"]


@pytest.mark.parametrize(
    "title", ["", "!!!", "0 x 0 ml", "9" * 5000, "a-" * 5000, "茅台 飞天 500ml", "0 pack"]
)
def test_odd_title_breaks_nothing(title):
    assert "matched" not in state(title, "Acme Mug 300 ml 2 pack")


def test_weights_were_fitted_to_todays_features():
    assert json.loads(WEIGHTS.read_text())["features"] == list(DIRECTIONS)
