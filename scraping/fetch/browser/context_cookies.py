"""A session's cookies, into a fresh context and out again."""

from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from scraping.fetch.cookies import Cookie
from scraping.fetch.target import Target


async def load_cookies(session: CDPSession, cookies: list[Cookie]) -> None:
    # One by one, because Chromium turns down a whole batch for one cookie it dislikes.
    for cookie in cookies:
        fields = {name: value for name, value in cookie.items() if name != "origin"}
        source = {"url": cookie["origin"], "sourcePort": Target.parse(cookie["origin"]).port}
        with suppress(Error):
            await session.send("Network.setCookie", fields | source)


async def save_cookies(session: CDPSession, cookies: list[Cookie], page: Target) -> None:
    """Replaces those in the list that the page can see. Third parties' cookies are not kept."""
    held = (await session.send("Network.getAllCookies"))["cookies"]
    elsewhere = [
        cookie
        for cookie in cookies
        if cookie["origin"] != page.origin and not _covers(cookie.get("domain", ""), page.host)
    ]
    cookies[:] = elsewhere + [_export(cookie, page) for cookie in held if _belongs(cookie, page)]


def _belongs(held: dict[str, Any], page: Target) -> bool:
    exact = (held["domain"].strip("[]"), held["sourcePort"]) == (page.host, page.port)
    return exact or _covers(held["domain"], page.host)


def _covers(domain: str, host: str) -> bool:
    """A leading dot marks a cookie that was set for a domain with its subdomains."""
    return domain.startswith(".") and f".{host}".endswith(domain)


def _export(held: dict[str, Any], page: Target) -> Cookie:
    cookie = {"origin": page.origin, "name": held["name"], "value": held["value"], "path": held["path"]}
    return cookie | {"domain": held["domain"]} if held["domain"].startswith(".") else cookie
