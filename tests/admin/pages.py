"""Reading and using admin pages without a browser."""

from selectolax.lexbor import LexborHTMLParser

SOURCES = "/admin/sources/parsingsource/"
PROVIDERS = "/admin/sources/provider/"
RUNS = "/admin/sources/crawlrun/"
SNAPSHOTS = "/admin/crawling/snapshot/"
PRODUCTS = "/admin/ingestion/product/"
CHANGES = "/admin/ingestion/change/"
RATES = "/admin/ingestion/exchangerate/"
TOKENS = "/admin/gifty/token/"


def tree(response):
    assert response.status_code == 200
    return LexborHTMLParser(response.content)


def text(response, selector="#main"):
    return " ".join(" ".join(node.text(separator=" ") for node in tree(response).css(selector)).split())


def act(client, list_url, action, *records, **extra):
    chosen = [record.pk for record in records]
    return client.post(
        list_url, {"action": action, "index": 0, "_selected_action": chosen, **extra}, follow=True
    )


def form_values(response, selector="form[id$=_form]"):
    """What a browser would send for the untouched form."""
    values = {}
    for node in tree(response).css_first(selector).css("input[name], textarea[name], select[name]"):
        attributes = node.attributes
        if node.tag == "textarea":
            values[attributes["name"]] = node.text()
        elif node.tag == "select":
            option = node.css_first("option[selected]") or node.css_first("option")
            values[attributes["name"]] = option.attributes["value"] or ""
        elif attributes.get("type") != "checkbox":
            values[attributes["name"]] = attributes.get("value") or ""
        elif "checked" in attributes:
            values[attributes["name"]] = "on"
    return values


def edit(client, url, /, **changes):
    return client.post(url, form_values(client.get(url)) | changes)
