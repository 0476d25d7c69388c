"""What all tests share."""

from hypothesis import HealthCheck, settings

# Every run tries the same examples, and the first of them may wait for a kernel to compile.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "bounds: run a second time, with NUMBA_BOUNDSCHECK=1")
