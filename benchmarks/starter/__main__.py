"""`python -m benchmarks.starter` measures the starter model. With `fit`, it rewrites the shipped figures."""

import sys

from benchmarks.measure import MissingDataError
from benchmarks.starter.evaluate import tables
from benchmarks.starter.fit import fit_figures, write_figures

try:
    if sys.argv[1:] == ["fit"]:
        write_figures(fit_figures())
    else:
        for title, rows in tables():
            print(f"\n{title}\n\n{rows.round(3).to_string()}", flush=True)
except MissingDataError as error:
    sys.exit(str(error))
