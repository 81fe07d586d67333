import pytest

from tests.learning.bench import Bench


@pytest.fixture
def bench(home, model):
    return Bench(home)
