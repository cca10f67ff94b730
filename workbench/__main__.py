"""The program's entry. It imports the rest only once it can catch Ctrl-C."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from workbench.cli import main as command_line

        command_line.main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
