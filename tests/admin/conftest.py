import pytest
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.test import Client

from gifty.dashboard.groups import create_groups
from tests.admin import records


@pytest.fixture(autouse=True)
def _no_cached_activity():
    cache.clear()


@pytest.fixture
def running(db):
    """A beat and a worker with fresh heartbeats."""
    records.heartbeat("beat")
    return records.heartbeat("worker", slots=100)


@pytest.fixture
def staff_client(db, django_user_model):
    """Makes a logged-in client for a member of the named groups."""
    # A transactional test may have emptied what the migration made.
    create_groups()

    def log_in(*groups):
        user = django_user_model.objects.create_user("-".join(["staff", *groups]), is_staff=True)
        user.groups.set([Group.objects.get(name=name) for name in groups])
        client = Client()
        client.force_login(user)
        return client

    return log_in
