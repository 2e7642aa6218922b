"""Input past each limit, given to `add table`, beside a table of two rows."""

import gzip
import time
from collections.abc import Iterator
from pathlib import Path

import openpyxl

from benchmarks.measure import Result, run_program, run_until_it_ends

HEADER = "Patient,Age\n"


def run(folder: Path) -> Iterator[Result]:
    def add(*arguments: str | Path, says: str) -> tuple[float, float]:
        """Its seconds and gigabytes."""
        start = time.perf_counter()
        command = ["oncohort", "--workspace", folder, "add", "table", *arguments, "--study", "ours"]
        peak, _, said = run_until_it_ends(*command)
        if says not in said:
            raise RuntimeError(said)
        return time.perf_counter() - start, peak

    run_program("oncohort", "--workspace", folder, "init")
    (small := folder / "small.csv").write_text(f"{HEADER}{'a' * 200}!,60\nb,70\n")
    (cell := folder / "cell.csv").write_text(f"{HEADER}a,{'x' * 15_000_000}\n")
    (packed := folder / "packed.csv.gz").write_bytes(
        gzip.compress(HEADER.encode()) + gzip.compress(b"a,1\n" * 2_500_000) * 120
    )
    book = openpyxl.Workbook()
    book.worksheets[0].append(HEADER.strip().split(","))
    book.worksheets[0]["Z1048576"] = "x"
    book.save(stray := folder / "stray.xlsx")

    usual_seconds, usual_peak = add(small, says="Added")
    cases = {
        "A small gzipped file that holds 1.2 GB": add(packed, says="when unpacked"),
        "A stray cell at Z1048576": add(stray, says="stray cell"),
        "A cell of 15 million characters": add(cell, says="a cell is over the limit"),
        "A pattern that would backtrack": add(small, "--pattern", "patient_id=^(a+)+$", says="Updated"),
    }
    for task, (seconds, peak) in cases.items():
        yield Result(task, seconds, 10, f"a table of two rows: {usual_seconds:.1f} s")
        yield Result("Its peak memory", peak, 1, f"a table of two rows: {usual_peak:.2f} GB", "GB")
