import re

import httpx

from tests.fixtures.stack import run_gifty, user_environment

PUBLIC = "https://gifty.example.com"


def test_deployment_check_is_clean_with_a_public_https_address(tmp_path):
    environment = user_environment(tmp_path, GIFTY_PUBLIC_URL=PUBLIC)
    result = run_gifty(environment, "check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr
    assert "no issues (0 silenced)" in result.stdout


def test_admin_can_sign_in_through_a_proxy_and_plain_http_is_sent_to_https(stack):
    stack.env |= {"GIFTY_PUBLIC_URL": PUBLIC, "DJANGO_SUPERUSER_PASSWORD": "a long password"}
    stack.start("web", "--processes", 1)
    assert (
        stack.run("createsuperuser", "--no-input", "--username=ann", "--email=a@example.com").returncode == 0
    )

    with httpx.Client(base_url=stack.url, trust_env=False, timeout=30) as web:
        assert web.get("/health").status_code == 200
        assert web.get("/admin/").headers["Location"] == f"{PUBLIC}/admin/"
        assert web.get("/health", headers={"Host": "other.example"}).status_code == 400

        web.headers.update({"Host": "gifty.example.com", "X-Forwarded-Proto": "https", "Origin": PUBLIC})
        page = web.get("/admin/login/")
        assert "Strict-Transport-Security" in page.headers
        assert web.get(re.search(r'"(/static/[^"]+)"', page.text)[1]).status_code == 200
        token = page.cookies["csrftoken"]
        form = {"username": "ann", "password": "a long password", "csrfmiddlewaretoken": token}
        signed_in = web.post("/admin/login/", data=form, headers={"Cookie": f"csrftoken={token}"})
    assert signed_in.is_redirect
    assert {cookie.name: cookie.secure for cookie in signed_in.cookies.jar} == {
        "csrftoken": True,
        "sessionid": True,
    }
