import gzip
import struct

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.affymetrix.cel import read_cel
from oncohort.orchestration.formats.affymetrix.rma import rma, rma_of_folder
from oncohort.orchestration.formats.user_matrix import SampleNames
from tests.orchestration.landed import Landed

N_ROWS, N_COLUMNS, N_SETS = 40, 50, 100


def scan(seed, boost=1):
    """A probe set is ten cells of an even row. The first set's signal is multiplied by `boost`."""
    signal = np.random.default_rng(0).exponential(300, (N_ROWS, N_COLUMNS))
    signal[0, :10] = boost * np.linspace(300, 500, 10)
    return (signal + np.random.default_rng(seed).normal(100, 10, signal.shape)).round()


def header(chip):
    return f"Cols={N_COLUMNS}\nRows={N_ROWS}\nDatHeader=[0..1]  A name:CLS=1 \x14 {chip}.1sq \x14\n"


def text_cel(values, chip="Toy-A"):
    cells = "".join(f"{x:3}\t{y:3}\t{value}\t1.0\t 16\n" for (y, x), value in np.ndenumerate(values))
    intensity = f"[INTENSITY]\nNumberCells={values.size}\nCellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\n{cells}"
    return f"[CEL]\nVersion=3\n\n[HEADER]\n{header(chip)}\n{intensity}\n[MASKS]\n".replace(
        "\n", "\r\n"
    ).encode()


def binary_cel(values, chip="Toy-A"):
    texts = b"".join(
        struct.pack("<i", len(text)) + text.encode() for text in (header(chip), "Percentile", "")
    )
    cells = b"".join(struct.pack("<ffh", value, 1, 16) for value in values.ravel())
    return (
        struct.pack("<5i", 64, 4, N_ROWS, N_COLUMNS, values.size)
        + texts
        + struct.pack("<4i", 2, 0, 0, 0)
        + cells
    )


def text_cdf(chip="Toy-A", n_rows=N_ROWS):
    text = f"[CDF]\nVersion=GC3.0\n\n[Chip]\nName={chip}\nRows={n_rows}\nCols={N_COLUMNS}\n"
    text += f"NumberOfUnits={N_SETS}\n"
    for unit in range(N_SETS):
        text += f"\n[Unit{unit}_Block1]\nName=s{unit:02}_at\nNumCells=20\nCellHeader=X\tY\tPBASE\tTBASE\n"
        for cell in range(20):
            x, y = unit % 5 * 10 + cell // 2, unit // 5 * 2 + cell % 2
            text += f"Cell{cell + 1}={x}\t{y}\t{'TA'[cell % 2]}\tA\n"
    return text.encode()


def read(folder, cels, cdf=None):
    for name, content in (cels | {"chip.cdf": cdf or text_cdf()}).items():
        (folder / name).write_bytes(content)
    names, matrices = SampleNames({"GSM1": "GSM1", "GSM2": "GSM2"}, {"Tumor 3": "GSM3"}), []
    landed = Landed(
        lambda landing: matrices.append(rma_of_folder(folder, folder / "chip.cdf", names, landing))
    )
    return matrices[0], landed


@pytest.mark.parametrize(("cels", "cdf"), [("ascii", "ascii"), ("calvin", "xda")])
def test_rma_agrees_with_r(shared, cels, cdf):
    data = shared / "data" / "affymetrix"
    probe_sets, values = rma(sorted((data / cels).glob("*.CEL")), data / cdf / "Test3.CDF")
    expected = pd.read_csv(shared / "reference" / "rma_Test3.tsv", sep="\t", index_col=0)
    assert sorted(probe_sets) == sorted(expected.index)
    assert values == pytest.approx(expected.loc[probe_sets].to_numpy(), abs=1e-5)


@pytest.mark.parametrize("write", [text_cel, binary_cel])
def test_cells_are_read_by_row_and_column(tmp_path, write):
    (tmp_path / "a.CEL").write_bytes(write(scan(1)))
    read_back = read_cel(tmp_path / "a.CEL")
    assert (read_back.chip, read_back.intensities.tolist()) == ("Toy-A", scan(1).tolist())


def test_a_brighter_array_is_evened_out_and_a_planted_change_is_kept(tmp_path):
    cels = {
        "GSM1_liver-A.CEL.gz": gzip.compress(text_cel(scan(1))),
        "gsm2.cel": binary_cel(3 * scan(2)),
        "Tumor 3.CEL": binary_cel(scan(3, boost=2)),
        "GSM10.CEL": b"not read",
    }
    matrix, landed = read(tmp_path, cels, text_cdf("ToyA_Hs_ENTREZG"))
    values = pd.DataFrame(matrix.values, matrix.features, matrix.samples)
    assert (values["GSM2"] - values["GSM1"]).abs().median() < 0.1
    assert values.at["s00_at", "GSM3"] - values.at["s00_at", "GSM1"] == pytest.approx(1, abs=0.2)
    assert "GSM10.CEL" in str(landed.tables)


@pytest.mark.parametrize(
    ("cels", "cdf", "message"),
    [
        ({}, text_cdf("Toy-B"), "another chip: it is named Toy-B, and GSM1.CEL is of Toy-A"),
        ({}, text_cdf(n_rows=50), "another chip: it has 50 x 50 cells"),
        ({}, text_cdf().partition(b"[Unit50")[0], "50 of its 100 units"),
        ({}, b"ID\tGene symbol\n", "not a CDF file"),
        ({"GSM2.CEL": text_cel(scan(2))[:9000]}, None, "GSM2.CEL is cut off"),
        ({"GSM2.CEL": binary_cel(scan(2))[:9000]}, None, "GSM2.CEL is cut off"),
        ({"GSM2.CEL.gz": gzip.compress(text_cel(scan(2)))[:900]}, None, "GSM2.CEL.gz is cut off"),
        ({"GSM2.CEL": binary_cel(0 * scan(2))}, None, "GSM2.CEL cannot be normalised"),
        ({"GSM1_again.CEL": b""}, None, "two files for GSM1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_and_damaged_files_are_refused(tmp_path, cels, cdf, message):
    with pytest.raises(OncohortError, match=message):
        read(tmp_path, {"GSM1.CEL": binary_cel(scan(1))} | cels, cdf)
