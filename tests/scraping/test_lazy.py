import threading

from scraping.lazy import cached_property


class Slow:
    def __init__(self, barrier):
        self.barrier, self.calls = barrier, 0

    @cached_property
    def value(self):
        self.calls += 1
        self.barrier.wait(10)
        return self.calls


def test_two_instances_compute_at_the_same_time_and_each_once():
    barrier = threading.Barrier(2)
    one, other = Slow(barrier), Slow(barrier)
    thread = threading.Thread(target=lambda: other.value)
    thread.start()
    assert one.value == 1
    thread.join()
    assert (one.value, other.value) == (1, 1)
