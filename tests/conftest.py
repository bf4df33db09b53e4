import pytest
from hypothesis import HealthCheck, settings

from tests.support import ROOT, SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=100)
settings.load_profile("seeded")  # `.ci/run` also passes --hypothesis-profile thorough


def pytest_ignore_collect(collection_path):
    """Leave out scripts, benchmarks and the like, which the search for doctests would run."""
    is_script = collection_path.suffix == ".py" and not collection_path.name.startswith("test_")
    return True if is_script and collection_path.is_relative_to(ROOT / "tests") else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow every test of the `browser` folder, but for those that install the package."""
    for item in items:
        is_in_browser = item.path.is_relative_to(ROOT / "tests" / "browser")
        if is_in_browser and not item.get_closest_marker("release"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    """The folder of real provider streams and their answers, which lies beside the checkout."""
    if not (SHARED / "streams" / "manifest.json").is_file():
        pytest.skip("the public provider streams are not in ../shared")
    return SHARED
