import pytest
import redis
from django.conf import settings
from django.db import connection


@pytest.mark.django_db
def test_database_finds_trigrams_in_cyrillic_and_drops_accents():
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm; CREATE EXTENSION IF NOT EXISTS unaccent")
        cursor.execute("SELECT similarity('Кружка', 'кружка'), unaccent('Crème')")
        assert cursor.fetchone() == (1, "Creme")


def test_redis_is_empty_and_is_the_one_in_the_settings(redis_url):
    assert redis_url == settings.REDIS_URL
    assert redis.Redis.from_url(redis_url).dbsize() == 0
