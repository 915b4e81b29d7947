from datetime import timedelta

from django.contrib.auth.models import Group, Permission
from django.db.models import F
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from gifty.dashboard.groups import create_groups
from gifty.dashboard.login import FREE_FOR_A_NAME, FREE_FOR_AN_ADDRESS
from gifty.dashboard.models import LoginAttempts
from gifty.models import Token
from tests.admin.pages import TOKENS, act, text, tree


def log_in(client, password, name="admin", **extra):
    return client.post("/admin/login/?next=/admin/", {"username": name, "password": password}, **extra)


def let_pass(seconds):
    LoginAttempts.objects.update(last_at=F("last_at") - timedelta(seconds=seconds))


def test_repeated_failures_make_even_the_right_password_wait(client, admin_user):
    for _ in range(FREE_FOR_A_NAME):
        assert b"Too many" not in log_in(client, "wrong").content
    let_pass(-600)
    assert b"Too many failed logins" in log_in(client, "password").content
    assert log_in(client, "password", REMOTE_ADDR="127.0.0.2").status_code == 302
    let_pass(611)
    assert log_in(client, "password").status_code == 302


def test_guessing_across_many_names_is_slowed_too(client, db):
    for number in range(FREE_FOR_AN_ADDRESS):
        log_in(client, "wrong", f"user{number}")
    let_pass(-600)
    assert b"Too many failed logins" in log_in(client, "wrong", "another").content


def test_the_login_page_opened_directly_leads_to_the_dashboard(client, admin_user):
    assert client.post("/admin/login/", {"username": "admin", "password": "password"}).url == "/admin/"


def test_the_forwarded_address_counts_only_behind_a_proxy(client, admin_user, settings):
    for _ in range(FREE_FOR_A_NAME):
        log_in(client, "wrong")
    let_pass(-600)
    forwarded = {"headers": {"X-Forwarded-For": "127.0.0.1, 127.0.0.2"}}
    assert b"Too many failed logins" in log_in(client, "password", **forwarded).content
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    assert log_in(client, "password", **forwarded).status_code == 302


def test_good_logins_are_never_slowed(client, admin_user):
    assert {log_in(client, "password").status_code for _ in range(FREE_FOR_AN_ADDRESS + 2)} == {302}


def test_a_token_is_shown_once_and_works_until_revoked(admin_client, client):
    secret = text(admin_client.post(f"{TOKENS}add/", {"name": "Prometheus", "rights": ["read"]}), ".g-secret")
    token, headers = Token.objects.get(), {"Authorization": f"Bearer {secret}"}
    assert client.get("/metrics", headers=headers).status_code == 200
    for url in (TOKENS, f"{TOKENS}{token.pk}/change/", f"{TOKENS}{token.pk}/history/"):
        page = admin_client.get(url).content.decode()
        assert token.name in page and secret not in page and token.digest not in page
    act(admin_client, TOKENS, "revoke", token)
    assert client.get("/metrics", headers=headers).status_code == 401


def test_migrating_again_keeps_rights_added_to_a_ready_group(db):
    create_groups()
    viewer = Group.objects.get(name="Viewer")
    viewer.permissions.add(Permission.objects.get(codename="view_token"))
    create_groups()
    assert viewer.permissions.filter(codename__in=["view_token", "view_product"]).count() == 2


def test_beats_action_menu_is_wired_to_unfolds_button(admin_client):
    every_hour = IntervalSchedule.objects.create(every=1, period="hours")
    task = PeriodicTask.objects.create(
        name="Rates", task="ingestion.tasks.refresh_rates", interval=every_hour
    )
    url = "/admin/django_celery_beat/periodictask/"
    assert tree(admin_client.get(url)).css_first("select[name=action][x-model]")
    act(admin_client, url, "disable_tasks", task)
    assert not PeriodicTask.objects.get(pk=task.pk).enabled
