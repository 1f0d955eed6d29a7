import pytest
from hypothesis import settings

from abebench.impls.build import get_driver

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def driver():
    return get_driver("abebench")
