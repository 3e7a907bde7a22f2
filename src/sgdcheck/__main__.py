"""The command `sgdcheck`. It imports next to nothing until it knows that it must."""

import signal
import sys

from sgdcheck.pipeline.warm import hand_over


def main() -> int:
    # Ctrl-C then ends it at once, even within a library.
    if signal.getsignal(signal.SIGINT) == signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["job"] and (status := hand_over(sys.argv[1:])) is not None:
        return status
    from sgdcheck import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
