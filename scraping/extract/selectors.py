def read_by_selectors(page, selectors):
    return None


def derive_selectors(page, found):
    return None
