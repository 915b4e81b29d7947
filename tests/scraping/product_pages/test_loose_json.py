import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scraping.extract.markup.loose_json import read_documents

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

texts = st.text(
    st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\n\t"\\,:{}[]/'), max_size=12
)
scalars = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | texts
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
documents = st.dictionaries(st.sampled_from(["@type", "name", "offers", "sku"]), values, min_size=1)


def with_trailing_commas(value):
    if isinstance(value, dict):
        return "{" + "".join(f"{json.dumps(k)}: {with_trailing_commas(v)}, " for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + "".join(f"{with_trailing_commas(member)},\n" for member in value) + "]"
    return json.dumps(value)


BREAKAGES = [
    json.dumps,
    with_trailing_commas,
    lambda value: f"// <![CDATA[\n{json.dumps(value)};\n// ]]>",
    lambda value: f"<!--\n{json.dumps(value)}\n-->",
    lambda value: json.dumps(value) + "}",
    lambda value: "{ /* by the theme */ // v2\n" + json.dumps(value, indent=1)[1:],
    lambda value: json.dumps(value, indent=1)[:-1],
]


@seeded
@given(documents, st.sampled_from(BREAKAGES))
def test_repair_gives_the_document_that_was_meant(document, breakage):
    assert list(read_documents(breakage(document))) == [document]


@seeded
@given(st.text() | st.text("{}[]\"':,\\/*a1 \n"))
def test_any_text_gives_only_objects_and_arrays(text):
    assert all(isinstance(document, dict | list) for document in read_documents(text))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ('{"name": "Two\n\tlines"}', {"name": "Two\n\tlines"}),
        ('{"name": "A 24" screen", "sku": "S"}', {"name": 'A 24" screen', "sku": "S"}),
        ('{"name": "The "Oak", oiled", "sku": "S"}', {"name": 'The "Oak", oiled', "sku": "S"}),
        ('{"name": "Screen 24"", "sku": "S"}', {"name": 'Screen 24"', "sku": "S"}),
        ('{"name": "Oak"\n "sku": "S"}', {"name": "Oak", "sku": "S"}),
        ('{"name": "Joiner\\\'s \\x26 co"}', {"name": "Joiner's & co"}),
        ('{"rating": , "sku": "S"}', {"sku": "S"}),
        ('{"price": 19,99, "sku": "S"}', {"price": "19,99", "sku": "S"}),
        ('{"gtin": 036000291452}', {"gtin": "036000291452"}),
        ("{name: 'Oak', price: 5.5, ref: window.ref}", {"name": "Oak", "price": 5.5, "ref": None}),
        ("{&quot;name&quot;: &quot;Oak&quot;}", {"name": "Oak"}),
        ('"{\\"name\\": \\"Oak\\"}"', {"name": "Oak"}),
        ('{"name": "Oak", "price": "12', {"name": "Oak"}),
    ],
)
def test_each_common_fault_is_repaired(text, meant):
    assert list(read_documents(text)) == [meant]


def test_documents_side_by_side_are_all_read():
    assert list(read_documents('{"a": 1},{"b": 2,} {"c": 3}')) == [{"a": 1}, {"b": 2}, {"c": 3}]
