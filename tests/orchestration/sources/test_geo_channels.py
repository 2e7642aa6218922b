import pytest

from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix
from tests.orchestration.landed import tsv

PATIENTS, NORMALS = "age: 48 | age: 73", "age: 1 | age: 2"
CHANNELS = {
    "reference first": ("tissue: colon | tissue: colon", PATIENTS, [1, 1]),
    "reference second": (PATIENTS, "tissue: colon | tissue: colon", [2, 2]),
    "two lots of reference": ("rna: pooled lot A | rna: pooled lot B", PATIENTS, [1, 1]),
    "dyes swapped": ("rna: cell lines | age: 73", "age: 48 | rna: cell lines", [1, 2]),
    "paired normals": (PATIENTS, NORMALS, [None, None]),
}


@pytest.mark.parametrize(("first", "second", "references"), CHANNELS.values(), ids=CHANNELS)
def test_a_sample_is_described_by_the_channel_that_is_not_the_reference(tmp_path, first, second, references):
    lines = [f"!Sample_characteristics_ch1 | {first}", f"!Sample_characteristics_ch2 | {second}"]
    text = tsv("!Sample_geo_accession | GSM1 | GSM2", *lines, "!series_matrix_table_begin")
    (tmp_path / "m.txt").write_text(text)
    series = SeriesMatrix(tmp_path / "m.txt")
    samples = list(series.characteristics().values())
    assert list(series.references.values()) == references
    assert [values["age"] for values in samples] == ["48", "73"]
    assert not any("tissue" in values or "rna" in values for values in samples)
