"""The one scorer: how much each piece of evidence says for or against a candidate title or price.

Readers only observe. They pass each observation as a truth value or a share from 0 to 1.
"""

from collections.abc import Mapping

TITLE = {
    # Agreement with what else names the product.
    "like_stated_name": 4.0,
    "like_link_slug": 3.0,
    "like_picture_text": 3.0,
    # How the page sets it.
    "named_title": 1.7,
    "heading": 0.8,
    "links_to_product": 1.3,
    "links_elsewhere": -2.5,
    "named_otherwise": -3.5,
    "hidden": -1.5,
    "attribute": -1.5,
    "repeats_shown_name": -1.5,
    # What it says.
    "words": 1.2,
    "prose": -2.0,
    "colour_or_code": -1.5,
    "known_brand": -4.0,
    "holds_price": -2.5,
    "label_and_value": -2.0,
    # How it compares with the other cards.
    "same_on_other_cards": -4.5,
    "from_a_template": -1.5,
}

PRICE = {
    "number": 1.0,
    # What marks it as a price.
    "signed": 2.5,
    "named_price": 3.0,
    "stands_out": 1.5,
    "on_its_own": 0.8,
    "called_current": 0.5,
    # Agreement with embedded data and with the other cards.
    "stated_in_data": 2.0,
    "in_usual_place": 1.5,
    "same_on_other_cards": -2.0,
    # What marks it as something else.
    "wordy": -3.0,
    "label_nearby": -2.5,
    "named_otherwise": -4.0,
    "second_hand": -1.5,
    "option_not_chosen": -2.0,
    "hidden": -3.0,
    "in_title": -1.5,
    "in_description": -1.5,
    "in_option": -1.0,
    "in_link_elsewhere": -2.5,
    "in_side_column": -1.0,
    "by_other_product": -3.0,
    # Added when an amount is both in a side column and by another product.
    "in_side_box": -3.0,
    # Only amounts on one side of the heading can be a price and its former price.
    "above_heading": 0.0,
    # For each doubling of its distance from the product's heading.
    "far": -1.0,
}

# An amount below the first score is no price. From the second, it can overrule markup.
CREDIBLE = 1.0
CONVINCING = 3.5


def score(weights: Mapping[str, float], **observed: float) -> float:
    return sum(weights[name] * strength for name, strength in observed.items() if strength)
