"""docker-compose.yml without Docker: each service's own command, against servers outside Gifty."""

import re
import secrets
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from gifty.demo import Shop, serve
from gifty.demo.catalogue import PRODUCTS
from gifty.local.ports import free_port
from tests.fixtures.stack import Stack
from tests.waiting import wait_until

COMPOSE = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
SECRETS = {
    "POSTGRES_PASSWORD": "unused",
    "REDIS_PASSWORD": "unused",
    "GIFTY_SECRET_KEY": secrets.token_hex(32),
    "GIFTY_FLOWER_LOGIN": "operator:open-sesame",
}
VARIABLE = re.compile(r"\$\{(\w+):([?-])([^}]*)\}")
ROLES = ["web", "worker", "beat", "flower"]


def services(web_port, flower_port):
    """The file as Compose would fill it in, but listening on free loopback ports."""
    text = COMPOSE.replace("0.0.0.0", "127.0.0.1")
    text = re.sub(r"\b(8000|5555)\b", lambda port: str(web_port if port[0] == "8000" else flower_port), text)
    return yaml.safe_load(VARIABLE.sub(lambda use: SECRETS[use[1]] if use[2] == "?" else use[3], text))[
        "services"
    ]


def is_healthy(stack, service):
    _, program, *arguments = service["healthcheck"]["test"]
    command = [Path(sys.executable).with_name(program), *arguments]
    return subprocess.run(command, env=stack.env, capture_output=True).returncode == 0


@pytest.fixture
def blank_stack(tmp_path, new_database):
    stack = Stack(tmp_path, new_database())
    yield stack
    stack.close()


def test_no_secret_has_a_default():
    assert {name for name, kind, _ in VARIABLE.findall(COMPOSE) if kind == "?"} == set(SECRETS)
    assert not {name for name, kind, _ in VARIABLE.findall(COMPOSE) if kind == "-"} & set(SECRETS)


def test_services_migrate_become_healthy_crawl_and_stop_cleanly(blank_stack):
    stack, flower_port = blank_stack, free_port()
    service = services(stack.port, flower_port)
    servers = {name: stack.env[name] for name in ("DATABASE_URL", "REDIS_URL")}
    stack.env |= service["web"]["environment"] | servers

    assert stack.run(*service["migrate"]["command"][1:]).returncode == 0
    assert not is_healthy(stack, service["worker"])
    processes = [stack.start(*service[role]["command"][1:]) for role in ROLES]
    for role in ROLES:
        wait_until(lambda role=role: is_healthy(stack, service[role]), 120, interval=1)

    with serve(Shop()) as shop:
        stack.api.post("/api/v1/sources/", json={"url": shop}).raise_for_status()
        wait_until(lambda: stack.sql("SELECT count(*) FROM ingestion_product") == [(len(PRODUCTS),)], 120)

    with httpx.Client(base_url=f"http://127.0.0.1:{flower_port}", trust_env=False, timeout=30) as flower:
        for path in ("/", "/metrics", "/api/tasks"):
            assert flower.get(path).status_code == 401
            assert flower.get(path, auth=("operator", "open-sesame")).status_code == 200

    for process in processes:
        process.terminate()
    assert [process.wait(45) for process in processes] == [0, 0, 0, 0]
    assert not Path(stack.env["GIFTY_HOME"]).exists(), "a container must keep no state of its own"
