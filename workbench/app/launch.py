"""Starting the dashboard's server, in this process, so that loaded plugins are there too."""

import socket
from dataclasses import dataclass
from pathlib import Path

from workbench.app.state.work import Work
from workbench.messages.errors import WorkbenchError

SCRIPT = Path(__file__).with_name("main.py")
PORTS = range(8501, 8600)  # the first free one is taken


@dataclass(frozen=True)
class Start:
    """What a new tab shows first, and how its work runs."""

    work: Work | None = None  # else the opening example
    threads: int | None = None
    scheduler: str | None = None


start = Start()


def launch(first: Start, port: int | None, open_browser: bool) -> None:
    from streamlit.web import cli

    global start
    start, port = first, free_port(port)
    stop_address_lookups()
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


def stop_address_lookups() -> None:
    """Before it refuses a foreign origin, Streamlit asks outside for this machine's addresses.

    It has no setting against that. The dashboard listens on loopback, and has no other address.
    """
    from streamlit import net_util

    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def free_port(wanted: int | None) -> int:
    for port in [wanted] if wanted is not None else PORTS:
        try:
            with socket.create_server(("127.0.0.1", port)) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError):
            continue
    raise WorkbenchError(f"Port {wanted or PORTS[0]} is not free. Choose another, or give none.")
