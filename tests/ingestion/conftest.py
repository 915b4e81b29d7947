import pytest

from tests.ingestion import scenes


@pytest.fixture
def mugs(db):
    return scenes.source()
