"""Public studies, landed and compared with what pandas reads in the same files."""

import io
import tarfile
from collections import Counter

import pandas as pd
import pytest

from tests.orchestration.landed import Landed
from tests.orchestration.sources.study import source

N_PATIENTS = {
    "lgg_ucsf_2014": 23,
    "luad_mskcc_2015": 35,
    "lung_msk_mind_2020.tar.gz": 247,
    "nsclc_mskcc_2018": 75,
    "nsclc_pd1_msk_2018": 240,
    "skcm_ucla_2016.tar.gz": 38,
    "study_es_0": 841,
    "tmb_mskcc_2018": 1661,
}


def frames(path, pattern):
    if path.is_dir():
        texts = [file.read_text(encoding="utf-8") for file in path.glob(pattern)]
    else:
        with tarfile.open(path) as archive:
            members = [member for member in archive if (path / member.name).match(pattern)]
            texts = [archive.extractfile(member).read().decode() for member in members]
    for text in texts:
        lines = [line for line in text.splitlines() if not line.startswith("#")]
        frame = pd.read_csv(io.StringIO("\n".join(lines)), sep="\t", dtype=str, na_filter=False)
        yield frame.apply(lambda column: column.str.strip())


def cells(path, pattern, *columns):
    return Counter(
        row for frame in frames(path, pattern) for row in frame[list(columns)].itertuples(index=False)
    )


@pytest.mark.parametrize(("name", "n_patients"), N_PATIENTS.items())
def test_the_landing_holds_what_the_files_do(shared, tmp_path, name, n_patients):
    path = shared / "data" / "cbioportal" / name
    landed = Landed(source(tmp_path, path=str(path)).land)

    def rows(table, *columns):
        return Counter(tuple(cell or "" for cell in row) for row in landed.rows(table, *columns))

    assert len(set(landed.column("subjects", "patient_id"))) == n_patients
    assert rows("clinical", "patient_id", "sample_id", "attribute", "value") == Counter(
        (record["PATIENT_ID"], record.get("SAMPLE_ID", ""), attribute, value)
        for frame in frames(path, "data_clinical_*")
        for record in frame.to_dict("records")
        for attribute, value in record.items()
        if value and attribute not in {"PATIENT_ID", "SAMPLE_ID"}
    )
    assert rows("mutations", "sample_id", "gene", "variant_classification") == cells(
        path, "data_mutations*", "Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification"
    )
    assert rows("segments", "sample_id", "log2_ratio") == cells(path, "data_*.seg", "ID", "seg.mean")
    assert rows("structural_variants", "gene_1", "gene_2") == cells(
        path, "data_s[vt]*", "Site1_Hugo_Symbol", "Site2_Hugo_Symbol"
    )
    assert rows("timeline", "patient_id", "start_day") == cells(
        path, "data_timeline*", "PATIENT_ID", "START_DATE"
    )
    for matrix in frames(path, "data_cna.txt"):
        altered = matrix.melt("Hugo_Symbol").query("value != '0'").itertuples(index=False)
        assert rows("copy_number", "gene", "sample_id", "value") == Counter(altered)
