import gzip

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.demo.files import write_folder
from tests.orchestration.landed import Landed, tsv
from tests.support.server import Reply
from tests.support.studies import Curated

PROBES = ["p1 | 1 | 2 | 3", "p2 | 1 | 5 | 9", "p3 | 4 | null | 6", "007 | 0.5 | 0.5 | 12"]
ANNOTATION = tsv(
    "^Annotation",
    "!platform_table_begin",
    "ID | Gene symbol | GO | GO",
    *("p1 | EGFR", "p2 | EGFR", "p3 | MLL3", "007 | EGFR /// MIR1"),
    "!platform_table_end",
)
PAGE = Reply(b"\n<html><title>Checking your browser</title></html>")


def matrix(rows=PROBES, platform="GPL96", kind="RNA", first=1):
    samples = " | ".join(f'"GSM{first + n}"' for n in range(3))
    return tsv(
        '!Series_title | "A tiny\rseries"',
        '!Sample_title | "a" | "b\r" | "c"',
        f"!Sample_geo_accession | {samples}",
        f"!Sample_type | {kind} | {kind} | {kind}",
        '!Sample_characteristics_ch1 | "case: 1T" | "case: 1N" | "case: 2T"',
        '!Sample_characteristics_ch1 | "age: 60" | "tissue: normal" | "age: 70"',
        '!Sample_characteristics_ch1 | "tissue: tumor" | "" | "Tissue: tumor; stage: II"',
        '!Sample_characteristics_ch1 | "lived: 12 months" | "no key" | "lived: 30 months"',
        '!Sample_characteristics_ch1 | "death: 1" | "" | "death: 0"',
        f"!Sample_platform_id | {platform} | {platform} | {platform}",
        "!series_matrix_table_begin",
        f'"ID_REF" | {samples}',
        *rows,
        "!series_matrix_table_end",
    )


@pytest.fixture(scope="module")
def curated(tmp_path_factory):
    root = tmp_path_factory.mktemp("geo")
    mapped = {
        "columns": {"patient_id": "case", "sample_class": "tissue", "os_months": "lived"},
        "patterns": {"patient_id": r"(\d+)[TN]", "os_months": r"(\d+) months"},
    }
    series = {
        "GSE1": (matrix(), mapped),
        "GSE2": (matrix(platform="GPL1"), {"drop": {"tissue": "NORMAL"}}),
        "GSE3": (matrix([]), {}),
        "GSE4": (matrix(["p1 | 256 | 1024 | -3", "p2 | 64 | 64 | 8"]), {"collapse": "mean"}),
    }
    for accession, (text, _) in series.items():
        write_folder(root / accession, {f"{accession}_series_matrix.txt": text, "GPL96.annot": ANNOTATION})
    return Curated(
        root, {name: {"source": "geo", "path": name, **rules} for name, (_, rules) in series.items()}
    )


def test_each_cell_is_read_by_its_own_key(curated):
    assert curated.rows("samples", "GSE1", "sample_id, patient_id, sample_class, is_index_sample") == [
        ("GSM1", "1", "tumor", True),
        ("GSM2", "1", "normal", False),
        ("GSM3", "2", "tumor", True),
    ]
    assert curated.rows("patients", "GSE1", "age_years") == [(60,), (70,)]
    assert curated.value("clinical_attributes", "GSE1", "value", "attribute = 'stage'") == "II"
    assert curated.rows("survival", "GSE1", "months, event") == [(12, True), (30, False)]


def test_every_probe_survives_stray_carriage_returns_and_the_widest_stands_for_its_gene(curated):
    assert curated.value("expression_features", "GSE1", "count(distinct feature)") == 4
    assert curated.rows("expression", "GSE1", "gene, list(value order by sample_id)", group=True) == [
        ("EGFR", [1, 5, 9]),
        ("KMT2C", [4, 6]),
        ("MIR1", [0.5, 0.5, 12]),
    ]
    assert "no log taken" in curated.value("expression_scales", "GSE1", "scale")


def test_unlogged_values_are_logged_and_that_is_recorded(curated):
    assert curated.rows("expression", "GSE4", "sample_id, value") == [("GSM1", 7), ("GSM2", 8), ("GSM3", 3)]
    assert "1 that are not positive are missing" in curated.value("expression_scales", "GSE4", "scale")


def test_unmapped_probes_still_load(curated):
    assert curated.rows("probe_expression", "GSE2", "sample_id, value", "probe = '007'") == [
        ("GSM1", 0.5),
        ("GSM3", 12),
    ]
    assert "--platform" in curated.issue("GSE2", "probes_not_mapped")
    assert "GSM2" in curated.issue("GSE2", "samples_filtered")


def test_a_table_with_no_rows_loads_its_samples(curated):
    assert curated.value("samples", "GSE3", "count(*)") == 3
    assert "--expression" in curated.issue("GSE3", "no_expression")


MATRICES = "/series/GSE19nnn/GSE19804/matrix/"
MATRIX = f"{MATRICES}GSE19804_series_matrix.txt.gz"
PLATFORM = "/query/acc.cgi?targ=self&acc={}&form=text&view=data"
CURATED = "/platforms/GPLnnn/GPL96/annot/GPL96.annot.gz"


def packed(text):
    return Reply.file(gzip.compress(text.encode(), mtime=0))


def refreshed(series):
    series.download()
    return Landed(series.land)


def test_each_platform_is_fetched_with_its_annotation_and_only_once(online, service):
    names = [f"GSE19804-{platform}_series_matrix.txt.gz" for platform in ("GPL96", "GPL1234")]
    service.serve(MATRICES, Reply("".join(f'<a href="{name}">{name}</a>' for name in names).encode()))
    service.serve(MATRICES + names[0], Reply(status=429), Reply(status=403), packed(matrix()))
    service.serve(
        MATRICES + names[1], Reply(b"x" * 99, cut_after=9), packed(matrix(platform="GPL1234", first=4))
    )
    service.serve(CURATED, packed(ANNOTATION))
    table = ANNOTATION.replace("^Annotation", "^PLATFORM = GPL1234").replace("EGFR", "KRAS")
    service.serve(PLATFORM.format("GPL1234"), Reply(table.encode()))
    series = online("GSE19804", source="geo")
    landed = refreshed(series)
    assert {("GPL96", "EGFR"), ("GPL1234", "KRAS")} <= set(
        landed.rows("expression_features", "platform", "gene")
    )
    assert "several_platforms" in landed.column("issues", "kind")
    series.download()
    assert service.statuses(MATRICES + names[0]) == [429, 403, 200, 304]
    assert service.statuses(PLATFORM.format("GPL1234")) == [200]
    assert not any("family" in request.path for request in service.requests)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply(status=403), "403 Forbidden"), (PAGE, "web page"), (Reply(ANNOTATION[:-30].encode()), "cut off")],
)
def test_a_platform_that_cannot_be_had_is_a_warning_until_it_comes(online, service, reply, cause):
    service.serve(MATRIX, packed(matrix()))
    service.serve(PLATFORM.format("GPL96"), reply)
    series = online("GSE19804", source="geo")
    issues = dict(refreshed(series).rows("issues", "kind", "detail"))
    assert "GPL96.soft could not be fetched" in issues["download_failed"]
    assert cause in issues["download_failed"]
    with_warning = series.input_files()
    service.serve(PLATFORM.format("GPL96"), Reply(ANNOTATION.encode()))
    assert "EGFR" in refreshed(series).column("expression_features", "gene")
    assert [file.name for file in with_warning if not file.exists()] == ["problems.json"]


def test_a_refused_annotation_leaves_the_earlier_copy_in_use(online, service, capsys):
    service.serve(MATRIX, packed(matrix()))
    service.serve(CURATED, packed(ANNOTATION), Reply(status=403))
    series = online("GSE19804", source="geo")
    series.download()
    landed = refreshed(series)
    assert "EGFR" in landed.column("expression_features", "gene")
    assert "the earlier copy is used" in dict(landed.rows("issues", "kind", "detail"))["download_failed"]
    assert "GPL96.annot.gz could not be fetched" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (PAGE, "web page"),
        (Reply(), "cut off"),
        (packed(matrix()[:-30]), "cut off"),
        (Reply(status=404), "no public"),
        (Reply(status=403), "^http.*403 Forbidden. Gave up"),
    ],
)
def test_a_bad_matrix_is_never_kept(online, service, reply, cause):
    service.serve(MATRIX, reply)
    series = online("GSE19804", source="geo")
    with pytest.raises(OncohortError, match=cause):
        series.download()
    assert not list(series.raw.iterdir())


@pytest.mark.parametrize("refusal", [PAGE, Reply(status=403)])
def test_rna_seq_takes_ncbis_counts_and_warns_while_they_are_refused(online, service, refusal):
    address = "/download/?type=rnaseq_counts"
    counts = f"{address}&acc=GSE19804&format=file&file=GSE19804_norm_counts_TPM_GRCh38.p13_NCBI.tsv.gz"
    service.serve(MATRIX, packed(matrix([], kind="SRA")))
    service.serve(counts, refusal)
    symbols = packed(tsv("GeneID | Symbol", "1956 | EGFR"))
    service.serve(f"{address}&format=file&file=Human.GRCh38.p13.annot.tsv.gz", symbols)
    series = online("GSE19804", source="geo")
    assert "download_failed" in refreshed(series).column("issues", "kind")
    assert not list(series.raw.glob("*counts*"))
    service.serve(counts, packed(tsv("GeneID | GSM1 | GSM2 | GSM3", "1956 | 0 | 255 | 1023")))
    landed = refreshed(series)
    assert landed.column("expression_features", "gene") == ["EGFR"]
    assert landed.column("expression", "value") == ["0", "8", "10"]


def test_the_real_series(shared, tmp_path):
    data = shared / "data"
    entries = {folder.name: {"source": "geo", "path": str(folder)} for folder in data.glob("geo/series/*/*")}
    entries["GSE78220"]["expression"] = str(data / "expression" / "GSE78220_log2_fpkm.tsv.gz")
    entries["GSE14520"]["platform"] = str(data / "geo" / "probe_maps" / "GPL571.tsv.gz")
    entries["GSE201926"]["path"] = str(data / "geo")
    curated = Curated(tmp_path, entries, gene_reference={"path": str(data / "genes" / "gene_info.txt.gz")})
    with_egfr = {name: curated.value("expression", name, "count(*)", "gene = 'EGFR'") for name in entries}
    assert (with_egfr["GSE14520"], with_egfr["GSE201926"], with_egfr["GSE78220"]) == (43, 12, 27)
    assert curated.rows("samples", "GSE78220", "count(*), count(distinct patient_id)") == [(28, 27)]
    responses = curated.rows(
        "clinical_attributes", "GSE78220", "value, count(*)", "attribute = 'anti-pd-1 response'", group=True
    )
    assert [n for _, n in responses] == [5, 10, 13]
    assert [curated.value("survival", name, "count(*)") for name in ("GSE19161", "GSE78220")] == [61, 26]
