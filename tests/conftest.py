import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.server"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _empty_home(tmp_path_factory):
    """Keep the tests away from the vocabularies and settings of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ES_AKE_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("ES_AKE_CONFIG", raising=False)
        patch.delenv("ES_AKE_URL", raising=False)
        yield
