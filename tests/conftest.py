import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("brief", settings.get_profile("quick"), max_examples=20)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure():
    """Handle Ctrl-C, which some tests send. A script's background job starts with it ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def samples():
    """The folder of other people's real files, which is not part of the project."""
    if "MAZEWAY_SAMPLES" not in os.environ:
        pytest.skip("MAZEWAY_SAMPLES names no folder of sample files")
    return Path(os.environ["MAZEWAY_SAMPLES"])
