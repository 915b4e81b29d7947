import pytest

from scraping.extract.encoding import decode

RUSSIAN = "Заварочный чайник из глины, объём один литр. Доставка завтра, подарок в каждом заказе."


def page(text, label=""):
    return f"<html><head>{label}</head><body><h1>{text}</h1></body></html>"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_byte_order_mark_or_wide_characters_outrank_every_label(encoding):
    text = page(RUSSIAN, '<meta charset="koi8-r">')
    assert decode(text.encode(encoding), "text/html; charset=windows-1251") == text


def test_header_outranks_meta_tag():
    text = page("Чай", '<meta charset="koi8-r">')
    assert decode(text.encode("cp1251"), 'text/html; Charset="Windows-1251"') == text


@pytest.mark.parametrize(
    "label",
    [
        "<meta charset=koi8-r>",
        '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; CHARSET=KOI8-R">',
        "<meta content='text/html;charset=koi8-r' http-equiv='content-type'>",
        '<!-- <meta charset="cp1251"> --><script charset="cp1252"></script><meta charset="koi8-r">',
        f"<script>{'x' * 5000}</script><meta charset='koi8-r'>",
        '<?xml version="1.0" encoding="koi8-r"?>',
    ],
    ids=range(6),
)
def test_own_label_is_used_when_the_header_has_none(label):
    text = page("Чай", label)
    assert decode(text.encode("koi8-r"), "text/html") == text


def test_latin_1_means_windows_1252():
    assert decode("5 € – “mug”".encode("cp1252"), "text/html; charset=iso-8859-1") == "5 € – “mug”"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        ("Чайник", "cp1251"),
        ("Crème brûlée, 12 €", "cp1252"),
        ("Größe", "cp1252"),
        ("青いマグカップは在庫があります。送料は無料です。明日お届けします。", "shift_jis"),
        (RUSSIAN, "utf-8"),
    ],
)
@pytest.mark.parametrize("content_type", ["", "text/html; charset=utf-8"])
def test_unlabelled_or_mislabelled_text_is_detected(text, encoding, content_type):
    assert decode(page(text).encode(encoding), content_type) == page(text)


def test_utf8_saved_under_an_old_label_stays_readable():
    text = page(RUSSIAN, '<meta charset="windows-1251">')
    assert decode(text.encode(), "") == text


def test_stray_byte_does_not_spoil_a_utf8_page():
    assert decode("Café ".encode() + b"\xa9 shop", "text/html; charset=utf-8") == "Café \ufffd shop"


def test_accent_in_the_last_byte_is_kept():
    assert decode(b"caf\xe9", "") == "café"


@pytest.mark.parametrize("label", ["zlib", "unicode-escape", "utf-7", "utf-16", "nonsense"])
def test_label_that_is_no_encoding_of_this_page_is_ignored(label):
    assert decode(rb"+ADw- \x41", f"text/html; charset={label}") == r"+ADw- \x41"
