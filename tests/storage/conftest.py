import pytest


@pytest.fixture
def database(either_site):
    return either_site.database
