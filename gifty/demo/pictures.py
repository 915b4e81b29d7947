"""A drawing of each product."""

from gifty.demo.catalogue import COLOURS, DemoProduct

# For each kind of thing: the outline of its body, and what is drawn behind that.
SHAPES = {
    "Mug": (
        "M55 68h80v72q0 22-22 22h-36q-22 0-22-22z",
        '<path d="M133 88h10a21 21 0 0 1 0 44h-10" fill="none" stroke="currentColor" stroke-width="10"/>'
        '<path d="M85 56q-8-9 0-17t0-15M106 56q-8-9 0-17" fill="none" stroke="#fff" stroke-width="4"/>',
    ),
    "Teapot": (
        "M74 162c-36-24-30-84 26-84s62 60 26 84z",
        '<path d="M56 138q-20-8-30-46h12q8 18 22 18zM78 80q22-22 44 0z"/><circle cx="100" cy="64" r="7"/>'
        '<path d="M140 98c42-10 40 46 0 44" fill="none" stroke="currentColor" stroke-width="8"/>',
    ),
    "Bowl": (
        "M36 100h128q-4 42-42 55v7h-44v-7q-38-13-42-55z",
        '<circle cx="78" cy="96" r="19" fill="#f0a24b"/><circle cx="116" cy="94" r="21" fill="#b5c96a"/>',
    ),
    "Vase": (
        "M86 70h28q-6 16 4 28c24 24 16 50 4 64h-44c-12-14-20-40 4-64q10-12 4-28z",
        '<path d="M100 74q-2-24-18-36M100 74q4-26 20-42" fill="none" stroke="#5d8a5e" stroke-width="3"/>'
        '<circle cx="80" cy="36" r="9" fill="#fff"/><circle cx="122" cy="30" r="10" fill="#f3c969"/>',
    ),
    "Planter": (
        "M62 104h76l-10 58h-56z",
        '<path d="M100 106q-26-40 0-78q26 38 0 78M96 106q-42-10-44-52q38 10 44 52'
        'M104 106q42-10 44-52q-38 10-44 52" fill="#5d8a5e"/>',
    ),
    "Lamp": ("M76 38h48l24 68h-96z", '<path d="M96 104h8v50h22v8h-52v-8h22z" fill="#b08a5e"/>'),
    "Candle": (
        "M68 84h64v70q0 8-8 8h-48q-8 0-8-8z",
        '<path d="M99 70h2v16h-2z" fill="#444"/><path d="M100 38q22 32 0 37q-22-5 0-37" fill="#f5b340"/>',
    ),
    "Cushion": ("M44 54q56 12 112 0q-12 54 0 108q-56-12-112 0q12-54 0-108z", ""),
}
# Each is a tile, repeated over the body.
TILES = {
    "Classic": (200, 200, ""),
    "Striped": (200, 16, '<rect width="200" height="5"/>'),
    "Dotted": (18, 18, '<circle cx="5" cy="5" r="2.6"/><circle cx="14" cy="14" r="2.6"/>'),
    "Dipped": (200, 200, '<path d="M0 128q50-14 100 0t100 0v80h-200z"/>'),
    "Fluted": (10, 200, '<rect width="2.5" height="200"/>'),
}


def picture(product: DemoProduct) -> str:
    body, behind = SHAPES[product.category.noun]
    width, height, tile = TILES[product.style]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200" width="400" height="400" '
        f'color="{COLOURS[product.colour]}" fill="currentColor" stroke-linecap="round">'
        f'<pattern id="tile" width="{width}" height="{height}" patternUnits="userSpaceOnUse">'
        f'<g fill="#fff" opacity=".55">{tile}</g></pattern>'
        '<rect width="200" height="200" fill="#faf6f0"/><rect width="200" height="200" opacity=".16"/>'
        '<ellipse cx="100" cy="163" rx="56" ry="6" fill="#000" opacity=".1"/>'
        f'{behind}<path d="{body}"/><path d="{body}" fill="url(#tile)"/></svg>'
    )
