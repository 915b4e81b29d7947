import os
import re
import signal
import subprocess
from contextlib import suppress

import httpx
import pytest

from gifty.demo.catalogue import PRODUCTS
from gifty.local import login
from gifty.local.daemon import Daemon
from gifty.local.ports import free_port
from gifty.local.postgres import Postgres
from tests.fixtures.stack import GIFTY, run_gifty, user_environment
from tests.waiting import wait_until

PARTS = ("web", "worker", "beat", "flower", "shops", "redis", "postgresql")


class Demo:
    def __init__(self, folder):
        self.home, self.output = folder / "home", folder / "output"
        self.env = user_environment(self.home)
        self.port = free_port()
        self.web = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=30)
        self.parts = {name: Daemon(self.home / "demo", name) for name in PARTS}

    def start(self):
        with self.output.open("wb") as output:
            command = [*GIFTY, "up", "--demo", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
        wait_until(lambda: self.process.poll() is not None or "Ctrl-C" in self.output.read_text(), 200)
        banner = self.output.read_text()
        assert "Gifty is ready" in banner
        return dict(re.findall(r"^  (Login|Flower|Demo shop) +(.+)", banner, re.MULTILINE))

    def get(self, path):
        """The JSON, or nothing while a part is restarting."""
        with suppress(httpx.HTTPError):
            return self.web.get(path).raise_for_status().json()
        return {}

    def product_ids(self):
        products = self.get("/api/v1/products/?provider=demo-shop&page_size=1000").get("results", [])
        return {product["id"] for product in products}

    def running(self):
        return {name for name, part in self.parts.items() if part.is_running()}

    def close(self):
        self.process.kill()
        self.process.wait()
        self.web.close()
        for part in self.parts.values():
            part.kill()
        for log in [self.output, *self.home.glob("demo/logs/*")]:
            print(f"--- {log.name}\n{log.read_text()[-3000:]}")


@pytest.fixture
def demo(tmp_path):
    demo = Demo(tmp_path)
    yield demo
    demo.close()


def signs_in(web, password):
    web.get("/admin/login/")
    form = {"username": login.USERNAME, "password": password, "csrfmiddlewaretoken": web.cookies["csrftoken"]}
    return web.post("/admin/login/", data=form).is_redirect


@pytest.mark.timeout(600)
def test_demo_fills_the_catalogue_mends_itself_and_keeps_its_data(demo):
    """One story, because each start costs many seconds."""
    banner = demo.start()
    assert demo.get("/health")
    assert signs_in(demo.web, banner["Login"].split(" / ")[1])
    demo.web.cookies.clear()
    demo.web.headers["Authorization"] = f"Token {run_gifty(demo.env, 'token').stdout.strip()}"
    wait_until(lambda: len(demo.product_ids()) == len(PRODUCTS), 120, interval=0.5)
    products = demo.product_ids()

    second = run_gifty(demo.env, "up", "--port", free_port())
    assert (second.returncode, len(second.stderr.splitlines())) == (1, 1)
    assert f"already running at http://127.0.0.1:{demo.port}" in second.stderr

    killed = {name: part.pid for name, part in demo.parts.items()}
    for pid in killed.values():
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: all(part.pid not in (None, killed[name]) for name, part in demo.parts.items()))
    wait_until(lambda: demo.product_ids() == products, 120, interval=0.5)

    demo.process.kill()
    demo.process.wait()
    assert demo.start() == banner
    assert demo.product_ids() == products

    demo.process.send_signal(signal.SIGINT)
    assert demo.process.wait(90) == 0
    assert demo.running() == set()
    assert "Traceback" not in demo.output.read_text()
    assert not Postgres(demo.home).data.exists(), "the demo touched the real data's folder"
