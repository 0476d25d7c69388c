"""What all tests share."""

from hypothesis import HealthCheck, settings

# Every run tries the same examples, and the first of them may wait for a kernel to compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "bounds: run a second time, with NUMBA_BOUNDSCHECK=1")


def pytest_collection_modifyitems(items):
    # The second run, with bounds checks, takes longest. The other tests go on beside it.
    items.sort(key=lambda item: item.path.name != "test_bounds.py")
