"""`python -m benchmarks [NAME ...]` runs the named modules, else all of them."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import MissingDataError

HELPERS = {"large", "measure", "released"}
MODULES = sorted({file.stem for file in Path(__file__).parent.glob("[a-z]*.py")} - HELPERS)

for name in sys.argv[1:] or MODULES:
    print(f"\n{name}\n\n| Task | Measured | Target | Beside it |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        try:
            for result in import_module(f"benchmarks.{name}").run(Path(folder)):
                print(result, flush=True)
        except MissingDataError as error:
            print(f"Skipped: {error}")
