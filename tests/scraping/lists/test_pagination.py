import pytest

from tests.scraping.lists.pages import SHOP, document, grid, read, read_html


def next_of(pager, path="/pottery?page=2"):
    url = read(grid() + pager, path=path).next_url
    return url and url.removeprefix(SHOP)


@pytest.mark.parametrize(
    "label",
    [
        "Next", "Next page »", "Siguiente", "Página siguiente", "Próxima", "Suivant",
        "Nächste Seite", "Weiter", "Successivo", "Volgende", "Następna", "Вперёд", "След.",
        "下一页", "次へ", "다음", "التالي", "İleri", "›", "»", "→", "Load more", "Показать ещё",
    ],
)  # fmt: skip
def test_the_next_link_is_found_in_any_language(label):
    assert next_of(f'<a href="?page=1">Back</a> <a href="?page=3">{label}</a>') == "/pottery?page=3"


@pytest.mark.parametrize(
    "pager",
    [
        '<a rel="next" href="?page=3"></a>',
        '<a class="pager__next" href="?page=3"><svg></svg></a>',
        '<a aria-label="Go to next page" href="?page=3"></a>',
        '<a href="?page=3"><img src="/r.gif" alt="Next"></a>',
        '<a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=4">4</a>',
        '<a href="?page=1">1</a> 2 <a href="?page=3">3</a> <a href="?page=9">»</a>',
        '<ul class="pagination"><li class="active"><a href="#">2</a>'
        '<li><a href="?page=3">3</a><li><a href="?page=11">Next</a></ul>',
        '<button data-url="/pottery?page=3">Show more</button>',
        '<button data-next-url="/pottery?page=3">Encore</button>',
        '<button class="load-more" data-next-page="3">Load more</button>',
        '<button hx-get="/pottery?page=3">Load more products</button>',
        """<button onclick="location.href='?page=3'">Weiter</button>""",
        '<select><option value="?page=2" selected>2<option value="?page=3">3</select>',
        '<form><input type="hidden" name="page" value="3"><button>More</button></form>',
        '<script>var state = {"nextPageUrl": "\\/pottery?page=3"}</script>',
        '<a href="?page=3">Plates and bowls ahead</a>',
    ],
)
def test_every_kind_of_pager_leads_one_page_on(pager):
    assert next_of(pager) == "/pottery?page=3"


@pytest.mark.parametrize(
    ("here", "pager", "there"),
    [
        ("/pottery", '<b>1</b> <a href="/pottery/page/2/">2</a>', "/pottery/page/2/"),
        ("/pottery-2.html", '<span>2</span> <a href="/pottery-3.html">3</a>', "/pottery-3.html"),
        (
            "/pottery?start=24",
            '<a href="?start=0">1</a> <b>2</b> <a href="?start=48">3</a>',
            "/pottery?start=48",
        ),
        ("/pottery", '<span>1</span> <a href="?page=1">2</a> <a href="?page=2">3</a>', "/pottery?page=1"),
        ("/pottery", '<a href="?after=b2Zm">Next</a>', "/pottery?after=b2Zm"),
        ("/pottery", '<a href="?cursor=b2Zm">Load more</a>', "/pottery?cursor=b2Zm"),
        ("/pottery", '<button data-url="/more/pottery?page=2">Load more</button>', "/more/pottery?page=2"),
        ("/pottery", '<button data-href="/pottery/b2Zm">Load more</button>', "/pottery/b2Zm"),
        (
            "/pottery",
            '<a href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=3">3</a>',
            "/pottery?page=2",
        ),
    ],
)
def test_pages_may_be_addressed_by_path_offset_or_cursor(here, pager, there):
    assert next_of(pager, here) == there


@pytest.mark.parametrize(
    "pager",
    [
        '<a class="next" href="?page=2">Next</a>',
        '<a rel="next" href="/pottery?page=2&utm_source=pager#top">Next</a>',
        '<ul><li class="disabled"><a href="?page=3">Next</a></li></ul>',
        '<a aria-disabled="true" href="?page=3">Next</a>',
        '<a class="next" href="?page=1">Next</a>',
        '<a class="next" href="/pottery">Next</a>',
        '<a href="?page=1">Previous</a> <a href="?page=1">1</a> <b>2</b>',
        '<div class="carousel"><a class="next" href="/slides/2">Next</a></div>',
        '<a href="/delivery">Next day delivery</a>',
        '<a href="/jugs">View more</a>',
        '<a href="/brands/next">Next</a><a href="/brands/nike">Nike</a><a href="/brands/puma">Puma</a>',
        '<p>Size: <b>1</b> <a href="?size=2">2</a></p>',
    ],
)
def test_the_last_page_has_no_next(pager):
    assert next_of(pager) is None


def test_the_next_page_is_reported_where_no_product_is_found():
    assert (
        read_html(document("", head='<link rel="next" href="?page=2">')).next_url == f"{SHOP}/pottery?page=2"
    )
