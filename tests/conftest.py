import pytest
from hypothesis import HealthCheck, settings

from tests.support import SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real provider streams and their answers, which lies beside the checkout."""
    if not (SHARED / "streams" / "manifest.json").is_file():
        pytest.skip("the public provider streams are not in ../shared")
    return SHARED
