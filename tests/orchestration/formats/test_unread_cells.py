"""A number that cannot be read is reported, and a total is no gene or patient, in every kind of file."""

from types import SimpleNamespace

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.formats.gene_lists import read_gene_list
from oncohort.orchestration.formats.matrices import land_copy_number, land_expression
from oncohort.orchestration.formats.regions import read_segments
from oncohort.orchestration.formats.user_matrix import SampleNames, read_user_matrix
from oncohort.orchestration.formats.variants import land_maf, land_segments
from oncohort.orchestration.sources.cbioportal.clinical import land_clinical, land_timeline
from oncohort.orchestration.sources.geo.series_matrix import SeriesMatrix
from tests.orchestration.landed import Landed

SAMPLES = SampleNames({"s1": "s1", "s2": "s2"})
MATRIX = "Hugo_Symbol,s1,s2\nMAX,2,1O\nKRAS,NA,-1\n"
SEGMENTS = "ID,chrom,loc.start,loc.end,seg.mean\ns1,1,1,9,1O\ns1,2,1,9,NA\ns1,3,1,9,-2e-3\n"


def data(file):
    return SimpleNamespace(path=file, name=file.name, kind="patients")


FILES = {
    "expression": (MATRIX, lambda file, landing: land_expression(file, file.name, landing)),
    "copy number": (MATRIX, lambda file, landing: land_copy_number(file, file.name, landing)),
    "own matrix": (
        "Gene,Name,s1,s2\nMAX,factor X,2,1O\nKRAS,GTPase,NA,-1\n",
        lambda file, landing: read_user_matrix(file, SAMPLES, landing),
    ),
    "series": (
        "!Sample_geo_accession,s1,s2\n!series_matrix_table_begin\nID_REF,s1,s2\np,null,1O\n"
        "!series_matrix_table_end\n",
        lambda file, landing: SeriesMatrix(file).values(landing),
    ),
    "segments": (SEGMENTS, lambda file, landing: land_segments(file, file.name, landing, None)),
    "a tumor's segments": (SEGMENTS, lambda file, landing: read_segments(file, ["s1"], None, landing)),
    "MAF": (
        "Tumor_Sample_Barcode,Hugo_Symbol,Variant_Classification,t_alt_count\ns1,A,Silent,1O\ns1,B,Silent,.\n",
        lambda file, landing: land_maf(file, file.name, landing),
    ),
    "timeline": (
        "PATIENT_ID,START_DATE,STOP_DATE,EVENT_TYPE\np,-3,1O,Treatment\np,4,,Surgery\n",
        lambda file, landing: land_timeline(data(file), landing),
    ),
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "f.txt"


@pytest.mark.parametrize(("text", "land"), FILES.values(), ids=FILES)
def test_a_number_that_cannot_be_read_is_reported_and_a_missing_one_is_not(file, text, land):
    file.write_text(text)
    (detail,) = Landed(lambda landing: land(file, landing)).column("issues", "detail")
    assert detail.startswith("f.txt has 1 number that cannot be read, left unknown: '1O'")


def test_a_total_or_a_fence_is_no_gene(file):
    file.write_text(f"```\n{MATRIX}Total,2,9\n```\n")
    landed = Landed(lambda landing: land_expression(file, file.name, landing))
    assert landed.column("expression_features", "gene") == ["MAX", "KRAS"]
    assert "rows_left_out" in landed.column("issues", "kind")
    matrices = []
    Landed(lambda landing: matrices.append(read_user_matrix(file, SAMPLES, landing)))
    assert matrices[0].features == read_gene_list(file) == ["MAX", "KRAS"]


def test_a_clinical_file_has_no_patient_of_totals_or_units(file):
    file.write_text("PATIENT_ID,AGE\np1,60\nTotal,60\n")
    landed = Landed(lambda landing: land_clinical(data(file), landing))
    assert landed.column("subjects", "patient_id") == ["p1"]
    file.write_text("PATIENT_ID,AGE\n,years\np1,60\n")
    with pytest.raises(OncohortError, match="line 2: this is a row of units"):
        Landed(lambda landing: land_clinical(data(file), landing))


def test_every_missing_column_is_named_at_once(file):
    file.write_text("PATIENT_ID,DAY,KIND\np,1,Surgery\n")
    with pytest.raises(OncohortError, match="START_DATE, and none named EVENT_TYPE"):
        Landed(lambda landing: land_timeline(data(file), landing))
