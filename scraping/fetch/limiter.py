"""A provider's rate and concurrency, held across all workers on Redis's clock.

Nothing is reserved: a caller either goes now or is told when to ask again, so one that dies or gives up
while waiting costs nobody a turn.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import Redis, RedisError

from scraping import clock
from scraping.failures import CapacityFailure, Shortage
from scraping.fetch.proxies import redact

_PREFIX = "gifty:limiter"

_PRELUDE = """
local clock = redis.call('TIME')
local now = tonumber(ARGV[#ARGV]) or clock[1] + clock[2] / 1e6

local function keep(key, seconds)
  local milliseconds = math.ceil((seconds + 60) * 1000)
  if redis.call('PTTL', key) < milliseconds then redis.call('PEXPIRE', key, milliseconds) end
end

local function hold_off(turns, seconds)
  if seconds <= 0 then return end
  local held_until = tonumber(redis.call('HGET', turns, 'held_until')) or 0
  redis.call('HSET', turns, 'held_until', math.max(held_until, now + seconds))
  keep(turns, seconds)
end
"""

_ACQUIRE = """
local since_key, turns, in_flight, urgent_callers = unpack(KEYS)
local holder, urgent = ARGV[1], ARGV[6] == '1'
local interval, concurrency = tonumber(ARGV[2]), tonumber(ARGV[3])
local hold, extra_delay = tonumber(ARGV[4]), tonumber(ARGV[5])
hold_off(turns, tonumber(ARGV[7]))

-- An emptied Redis has forgotten the last request, which may have been a moment ago.
local since = tonumber(redis.call('GET', since_key))
if not since or since > now then
  since = now
  redis.call('SET', since_key, now)
end
local state = redis.call('HMGET', turns, 'next', 'held_until')
local wait = math.max(tonumber(state[1]) or since + interval, tonumber(state[2]) or 0) - now

redis.call('ZREM', in_flight, holder)
redis.call('ZREMRANGEBYSCORE', in_flight, '-inf', now)
-- Nobody knows when a slot comes free, so those who wait for one ask again soon.
local soon = math.min(math.max(interval / 2, 0.02), 0.25)
if redis.call('ZCARD', in_flight) >= concurrency then wait = math.max(wait, soon) end
if not urgent and redis.call('ZCOUNT', urgent_callers, now, '+inf') > 0 then
  wait = math.max(wait, 0) + soon
end

if wait > 0 then
  if urgent then
    -- The claim lapses a second after its caller should have come back.
    redis.call('ZREMRANGEBYSCORE', urgent_callers, '-inf', now)
    redis.call('ZADD', urgent_callers, now + wait + 1, holder)
    keep(urgent_callers, wait)
  end
  return math.ceil(wait * 1e6)
end

if urgent then redis.call('ZREM', urgent_callers, holder) end
redis.call('ZADD', in_flight, now + hold, holder)
keep(in_flight, hold)
redis.call('HSET', turns, 'next', now + interval + extra_delay)
keep(turns, interval + extra_delay)
return 0
"""

_RELEASE = """
hold_off(KEYS[1], tonumber(ARGV[2]))
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('ZREM', KEYS[3], ARGV[1])
"""

_HOLD_OFF = "hold_off(KEYS[1], tonumber(ARGV[1]))"


class Limiter:
    def __init__(self, redis_client: Redis) -> None:
        self._redis = redis_client
        self._acquire = redis_client.register_script(_PRELUDE + _ACQUIRE)
        self._release = redis_client.register_script(_PRELUDE + _RELEASE)
        self._hold_off = redis_client.register_script(_PRELUDE + _HOLD_OFF)

    def acquire(
        self,
        key: str,
        holder: str,
        *,
        interval: float,
        concurrency: int,
        hold_seconds: float,
        extra_delay: float = 0.0,
        urgent: bool = False,
        hold_off: float = 0.0,
    ) -> float:
        """0.0 to go now, else the seconds to wait before asking again.

        Either way the holder's previous request counts as finished. An urgent caller that has to wait
        goes ahead of all ordinary ones. `hold_off` first pauses everyone, as the method of that name does.
        """
        with _redis_errors():
            microseconds = self._acquire(
                keys=[f"{_PREFIX}:since", _turns_key(key), *_holder_keys(key)],
                args=[
                    holder,
                    interval,
                    concurrency,
                    hold_seconds,
                    extra_delay,
                    int(urgent),
                    hold_off,
                    _now(),
                ],
            )
        return microseconds / 1e6

    def release(self, key: str, holder: str, hold_off: float = 0.0) -> None:
        """Gives up the holder's slot, or its place ahead. Without Redis both lapse by themselves."""
        with suppress(RedisError):
            self._release(keys=[_turns_key(key), *_holder_keys(key)], args=[holder, hold_off, _now()])

    def hold_off(self, key: str, seconds: float) -> None:
        """Grants nobody a turn for `seconds`. It never shortens an earlier pause."""
        with _redis_errors():
            self._hold_off(keys=[_turns_key(key)], args=[seconds, _now()])


def _now() -> float | str:
    """Every script's last argument: empty, unless a test sets the time."""
    return clock.current.shared_time() or ""


def _turns_key(key: str) -> str:
    return f"{_PREFIX}:turns:{key}"


def _holder_keys(key: str) -> list[str]:
    return [f"{_PREFIX}:in-flight:{key}", f"{_PREFIX}:urgent:{key}"]


@contextmanager
def _redis_errors() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        detail = f"Redis, which keeps the providers' limits, is not available: {redact(str(error))}"
        raise CapacityFailure(Shortage.WORKERS, detail, retry_after=5) from None
