"""Shops to try Gifty on, served on loopback: `with serve(Shop()) as url: ...`."""

from gifty.demo.awkward import BlockingShop, ScriptedShop
from gifty.demo.server import serve
from gifty.demo.shop import Shop

__all__ = ["BlockingShop", "ScriptedShop", "Shop", "serve"]
