def state_items(page):
    return []
