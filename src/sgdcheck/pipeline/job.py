"""One job of the workflow: `python -m sgdcheck.pipeline.job ORDER --inputs ... --outputs ...`."""

import argparse
import gc
import json
import shutil
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

from sgdcheck.core.errors import CheckFailedError, InputError
from sgdcheck.core.progress import report
from sgdcheck.core.storage import DamagedFileError
from sgdcheck.pipeline import receipts


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("order")
    parser.add_argument("--inputs", nargs="*", type=Path, default=[])
    parser.add_argument("--outputs", nargs="*", type=Path, default=[])
    arguments = parser.parse_args()
    order = json.loads(unquote(arguments.order))
    # Imports and the compiler make many lasting objects, which the collector would scan in vain.
    gc.set_threshold(200_000)
    try:
        import_module(f"sgdcheck.pipeline.stages.{order['stage']}").run(
            order, arguments.inputs, arguments.outputs
        )
    except (InputError, CheckFailedError) as error:
        report(str(error), kind=type(error).__name__)
        return 1
    except DamagedFileError as error:
        damaged = [path for path in arguments.inputs if error.path.is_relative_to(path)]
        for path in damaged:
            _remove(path)
        cure = "It has been removed: run the same command again" if damaged else "Remove it"
        report(f"{error}. {cure}, to rebuild it.")
        return 1
    if arguments.outputs:
        receipts.write(arguments.order, arguments.inputs, arguments.outputs)
    gc.freeze()
    return 0


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.resolve().unlink()  # it may be a link into the shared cache
        path.unlink(missing_ok=True)


if __name__ == "__main__":
    sys.exit(main())
