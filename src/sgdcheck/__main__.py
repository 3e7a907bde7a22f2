"""The command `sgdcheck`. It imports next to nothing until it knows that it must."""

import gc
import signal
import sys

from sgdcheck.pipeline.warm import hand_over


def main() -> int:
    # Ctrl-C then ends it at once, even within a library.
    if signal.getsignal(signal.SIGINT) == signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["job"] and (status := hand_over(sys.argv[1:])) is not None:
        return status
    # Imports and the compiler make many lasting objects, which the collector would scan in vain.
    gc.set_threshold(200_000)
    from sgdcheck import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
