import os
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).parent.parent.parent / "shared"


@pytest.fixture(scope="session")
def shared():
    """Other people's data, which may be read in place but not copied into this repository."""
    if not SHARED.is_dir():
        pytest.skip("the folder ../shared, with third-party data, is absent")
    return SHARED


@pytest.fixture(autouse=True)
def work_folder(monkeypatch, tmp_path_factory):
    """No test touches the work that the user's own dashboard has stored."""
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path_factory.mktemp("work")))
    # Streamlit's AppTest leaves its script as the main module, which a spawned process would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def plugins():
    """Forget the methods that a test registers."""
    from workbench.core import registry

    before = registry.list_methods()
    yield
    for key in registry.list_methods().keys() - before.keys():
        del registry._methods[key]


@pytest.fixture
def cli(capfd):
    """Run the command line in this process: `cli("rank", "cars")` gives the exit code, stdout and
    stderr.
    """
    from workbench.cli.main import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return stop.value.code or 0, *capfd.readouterr()

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and "../shared" not in str(report.longrepr):
        report.outcome, report.longrepr = (
            "failed",
            f"Under CI a skip is a failure: {report.longrepr}",
        )
    return report
