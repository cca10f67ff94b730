"""Starting the dashboard's server, in this process, so that loaded plugins are there too."""

import socket
from dataclasses import dataclass
from pathlib import Path

from workbench.app.workspace import Origin
from workbench.messages.errors import WorkbenchError
from workbench.study.study import Study

SCRIPT = Path(__file__).with_name("main.py")


@dataclass(frozen=True)
class Start:
    """What each visitor sees first, and how their work runs."""

    table: tuple[Origin, Study] | None = None  # else the opening example
    threads: int | None = None
    scheduler: str | None = None


start = Start()


def launch(first: Start, port: int | None, open_browser: bool) -> None:
    from streamlit.web import cli

    global start
    start, port = first, _free_port(port)
    print(f"The dashboard is at http://127.0.0.1:{port} (Ctrl-C stops it).", flush=True)
    # Given as options, these two also hold against Streamlit's environment variables.
    private = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    cli.main(
        [
            "run",
            str(SCRIPT),
            f"--server.port={port}",
            f"--server.headless={not open_browser}",
            *private,
        ]
    )


def _free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted is not None else range(8501, 8600):
        try:
            with socket.create_server(("127.0.0.1", port)) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError):
            continue
    raise WorkbenchError(f"Port {wanted or 8501} is not free. Choose another with --port.")
