"""The sample sheet, segments and targets."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.formats.regions import Targets, read_segments
from oncohort.orchestration.sources.tumors.sample_sheet import SampleSheet, read_megabases, read_purity
from oncohort.orchestration.sources.tumors.settings import TumorStudy
from tests.support.vcfs import write_tumors


@pytest.fixture
def sheet(tmp_path):
    def read(*lines):
        study = write_tumors(tmp_path, lines, a_vcf="", b_vcf="", kit_bed="")
        return SampleSheet(tmp_path / "sheet.csv", TumorStudy(**study)).tumors

    return read


def test_a_sheet_as_a_spreadsheet_saves_it(sheet, tmp_path):
    first, second = sheet(
        "Run of 3 March;;;;;;",
        "Sample;Patient;VCF;Normal;Target;Purity;Split",
        "s1;p1;a.vcf;N1;35,7;60 %;Training",
        ";;;;;;",
        "s2;p2;a.vcf;b.vcf;kit.bed;NA;",
    )
    assert (first.normal_column, first.megabases, first.purity, first.split) == ("N1", 35.7, 0.6, "train")
    assert (second.normal_vcf, second.bed, second.purity) == (tmp_path / "b.vcf", tmp_path / "kit.bed", None)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["sample,file", "s1,a.vcf"], "no column named vcf"),
        (["sample,vcf", "s1,c.vcf"], r"sample s1: there is no file .*c\.vcf"),
        (["sample,vcf,purity", "s1,a.vcf,140"], "'140' is not a purity"),
        (["sample,vcf,split", "s1,a.vcf,later"], "'later' is not a split"),
        (["sample,patient,vcf,split", "s1,p,a.vcf,train", "s2,p,b.vcf,test"], "p is in both train and test"),
    ],
)
def test_a_sheet_that_cannot_serve(sheet, lines, cause):
    with pytest.raises(OncohortError, match=rf"sheet\.csv.*{cause}"):
        sheet(*lines)


def test_sizes_and_purities_as_people_type_them():
    assert {read_megabases(text) for text in ["35.7", "35,7 Mb", "35700 kb", "35,700,000"]} == {35.7}
    assert {read_purity(text) for text in ["0.6", ",6", "60", "60%"]} == {0.6}


def test_cnvkit_counts_from_0_and_seg_from_1(tmp_path):
    (tmp_path / "t.cns").write_text("chromosome\tstart\tend\tlog2\tcn\nchr1\t99\t200\t0.5\t3\n")
    (tmp_path / "t.seg").write_text("ID,chrom,loc.start,loc.end,seg.mean\nother,1,1,9,0\nt,1,100,200,0.5\n")
    for name in ("t.cns", "t.seg"):
        rows = read_segments(tmp_path / name, ["t"], "GRCh38")
        columns = ["chromosome", "start_position", "end_position", "log2_ratio"]
        assert rows[columns].to_numpy().tolist() == [["1", 100, 200, 0.5]]
    with pytest.raises(OncohortError, match="has no segments of 'u'"):
        read_segments(tmp_path / "t.seg", ["u"], None)


@pytest.mark.parametrize(
    ("name", "n_segments"),
    [
        ("hcc2218/HCC2218_cnvkit-call.cns", 163),
        ("samples_of_formats/cnvkit_tr95t.cns", 124),
        ("purecn_example/example_seg.txt", 54),
    ],
)
def test_real_segments(shared, name, n_segments):
    rows = read_segments(shared / "data" / "tumors" / name, ["any"], None)
    assert rows["log2_ratio"].notna().sum() == n_segments


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 10)), min_size=1, max_size=8))
def test_targets_cover_each_base_once(tmp_path_factory, regions):
    file = tmp_path_factory.getbasetemp() / "targets.bed"
    file.write_text("track name=kit\n" + "".join(f"chr1\t{at}\t{at + n}\n" for at, n in regions))
    bases = {base for at, n in regions for base in range(at + 1, at + n + 1)}
    targets, positions = Targets(file, None), np.arange(1, 70)
    assert set(positions[targets.cover(pd.Series(["1"] * len(positions)), positions)]) == bases
    assert targets.megabases == len(bases) / 1e6


@pytest.mark.parametrize(
    "text",
    [
        "chrom\tstart\tend\nchr1\t1e+05\t2e+06\n",
        "Our kit\r\nchr1\t100,000\t2,000,000\tTP53\r\nTotal\t100,000\t2,000,000\r\n",
        '"1","100,000","2,000,000"\n',
        "chr1;100.000;2.000.000\n",
        "chr1  100000.0 2000000.0\n",
    ],
)
def test_targets_as_r_and_spreadsheets_save_them(tmp_path, text):
    (file := tmp_path / "kit.bed").write_text(text)
    assert Targets(file, None).megabases == 1.9


def test_a_broken_target_is_refused_and_not_left_out_of_the_size(tmp_path):
    (file := tmp_path / "kit.bed").write_text("chr1\t10\t20\nchr2\tNA\t50\n")
    with pytest.raises(OncohortError, match=r"chr2.*has no start and end"):
        Targets(file, None)


def test_a_chromosome_that_was_saved_as_a_float_keeps_its_name(tmp_path):
    (tmp_path / "t.cns").write_text("chromosome,start,end,log2\n1.0,0,9,0.5\n23.0,0,9,0\n")
    assert read_segments(tmp_path / "t.cns", ["t"], None)["chromosome"].tolist() == ["1", "X"]
