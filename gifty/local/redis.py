"""The private Redis. It saves nothing: PostgreSQL holds the truth."""

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gifty.local.home import write_private
from gifty.local.ports import LOOPBACK
from gifty.local.programs import redis_program
from gifty.local.server import Server


class Redis(Server):
    name = "Redis"
    setting = "REDIS_URL"

    @property
    def url(self) -> str:
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/0"

    def launch(self) -> None:
        # In a file, since other users can read a command line.
        config = self.folder / "run" / "redis.conf"
        write_private(config, f'bind {LOOPBACK}\nport {self.port}\nrequirepass {self.password}\nsave ""\n')
        self.daemon.start([self.kept_program(redis_program), config], cwd=config.parent)

    def answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
