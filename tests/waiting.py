import time


def wait_until(predicate, timeout=60, interval=0.1):
    """The predicate's first true result. Fails the test if there is none in time."""
    deadline = time.monotonic() + timeout
    while not (result := predicate()):
        if time.monotonic() > deadline:
            code = getattr(predicate, "__code__", None)
            where = f"{code.co_filename}:{code.co_firstlineno}" if code else predicate
            raise AssertionError(f"After {timeout} s the condition at {where} still gives {result!r}")
        time.sleep(interval)
    return result
