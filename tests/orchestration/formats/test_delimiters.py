"""A delimiter inside a cell must not be taken for the file's own."""

import pytest

from oncohort.orchestration.formats.gene_lists import read_gene_list
from oncohort.orchestration.formats.regions import Targets


@pytest.mark.parametrize(
    "line", ["chr1\t0\t2000\ta,b,c", "chr1,0,2000,a;b;c", "chr1;0;2,000;a,b", "chr1 0 2000 a,b,c"]
)
def test_in_a_bed_file(tmp_path, line):
    (tmp_path / "target.bed").write_text(line)
    assert Targets(tmp_path / "target.bed", None).megabases == 0.002


def test_in_a_gene_list(tmp_path):
    (tmp_path / "genes.csv").write_text("Gene;Role, tier, source\nTP53;suppressor, 1, CGC\n")
    assert read_gene_list(tmp_path / "genes.csv") == ["TP53"]
