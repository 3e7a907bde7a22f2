"""The command `sgdcheck`."""

import signal
import sys

from sgdcheck.core.cores import collect_rarely


def main() -> int:
    # Ctrl-C then ends it at once, even within a library.
    if signal.getsignal(signal.SIGINT) == signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    collect_rarely()
    from sgdcheck import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
