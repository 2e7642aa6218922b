import json

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.sources.tcga import client
from tests.orchestration.landed import Landed
from tests.orchestration.sources.gdc import Gdc, aliquot, case, maf
from tests.support.server import Reply

PAGE = Reply(b"<!DOCTYPE html><html>Are you a robot?</html>")


@pytest.fixture
def gdc(service, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    monkeypatch.setattr(client, "BATCH_FILES", 2)
    api = Gdc(service)
    for number in range(5):
        api.cases.append(case(number, demographic={"vital_status": "Alive"}))
        api.add(f"f{number}", maf(aliquot(number), "TP53"), aliquot(number))
    return api


@pytest.fixture
def project(online):
    return online("TCGA-LUAD", source="tcga")


def refreshed(project):
    project.download()
    return Landed(project.land)


def kept(project):
    return sorted(file.parent.name for file in project.raw.rglob("*.gz"))


def test_pages_and_batches_bring_every_case_and_file(gdc, project):
    landed = refreshed(project)
    assert gdc.fetched() == [["f0", "f1"], ["f2", "f3"], "f4"]
    assert sorted(landed.column("mutations", "sample_id")) == [aliquot(number) for number in range(5)]
    assert landed.column("study", "version") == ["Data Release 44.0"]


def test_only_new_changed_and_damaged_files_are_fetched_and_withdrawn_ones_go(gdc, project):
    project.download()
    gdc.fetched()
    project.download()
    assert gdc.fetched() == []
    gdc.add("f1", maf(aliquot(1), "KRAS"), aliquot(1))
    next(project.raw.rglob("f2.*")).write_bytes(b"rot")
    del gdc.files["f3"]
    landed = refreshed(project)
    assert gdc.fetched() == [["f1", "f2"]]
    assert kept(project) == ["f0", "f1", "f2", "f4"]
    assert sorted(landed.column("mutations", "gene")) == ["KRAS", "TP53", "TP53", "TP53"]


def test_passing_faults_are_retried(gdc, project, service):
    busy = Reply(status=429, headers={"Retry-After": "0"})
    service.serve("/data", busy, Reply(status=403), Reply(b"x" * 99, cut_after=9), gdc.batch, PAGE, gdc.batch)
    assert len(refreshed(project).rows("mutations")) == 5


@pytest.mark.parametrize(
    "reply", [PAGE, Reply(), Reply(maf(aliquot(4), "ALK"))], ids=["page", "empty", "md5"]
)
def test_a_bad_file_is_never_kept_and_the_download_resumes(gdc, project, service, reply):
    service.serve("/data/f4", reply)
    with pytest.raises(OncohortError, match="wrong md5"):
        project.download()
    assert kept(project) == ["f0", "f1", "f2", "f3"]
    with pytest.raises(OncohortError, match="never been downloaded"):
        project.input_files()
    gdc.add("f4", maf(aliquot(4), "TP53"), aliquot(4))
    gdc.fetched()
    project.download()
    assert gdc.fetched() == ["f4"]


def test_a_controlled_file_is_reported_and_spoils_no_other(gdc, project):
    gdc.controlled.add("f1")
    landed = refreshed(project)
    assert kept(project) == ["f0", "f2", "f3", "f4"]
    assert landed.column("issues", "kind") == ["controlled_file"]
    assert refreshed(project).tables == landed.tables


def test_refused_mutations_are_a_failure_even_if_other_files_come(gdc, project):
    gdc.controlled.update(gdc.files)
    gdc.add("s0", b"segments", aliquot(0), name="seg.txt", data_type="Masked Copy Number Segment")
    with pytest.raises(OncohortError, match="refuses all the files of a type"):
        project.download()
    with pytest.raises(OncohortError, match="never been downloaded"):
        project.input_files()


@pytest.mark.parametrize(
    ("changed", "cause"),
    [(["g0"], "all files"), (["f0"], "files that it sent before"), (list("ghijklmnop"), "more than 5 files")],
)
def test_a_download_that_is_refused_as_a_whole_keeps_the_last_good_data(gdc, project, changed, cause):
    before = refreshed(project)
    del gdc.files["f4"]
    for file_id in changed:
        gdc.add(file_id, maf(aliquot(4), "KRAS"), aliquot(4))
    gdc.controlled.update(gdc.files)
    with pytest.raises(OncohortError, match=f"refuses {cause}"):
        project.download()
    assert Landed(project.land).tables == before.tables
    assert "p" not in gdc.fetched()


def test_cases_are_asked_for_with_their_nested_records(gdc, project, service):
    project.download()
    asked = next(json.loads(request.body) for request in service.requests if request.path == "/cases")
    assert set(asked["expand"].split(",")) >= {
        "diagnoses.pathology_details",
        "family_histories",
        "follow_ups.molecular_tests",
        "follow_ups.other_clinical_attributes",
    }


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (PAGE, "other than JSON"),
        (Reply(), "other than JSON"),
        (Reply.json({"message": "internal"}), "no list of files"),
        (Reply.json({"data": {"hits": [], "pagination": {"total": 0}}}), "no open files"),
        (Reply.json({"data": {"hits": [], "pagination": {"total": 5}}}), "0 of its 5"),
        (Reply.json({"data": {"hits": [{"id": "../x"}], "pagination": {"total": 1}}}), "no usable ID"),
    ],
)
def test_a_bad_listing_withdraws_nothing(gdc, project, service, reply, cause):
    project.download()
    service.serve("/files", reply)
    with pytest.raises(OncohortError, match=cause):
        project.download()
    assert len(Landed(project.land).rows("mutations")) == 5


def test_hgnc_keeps_its_last_good_table(online, service):
    reference = online("hgnc")
    service.serve(
        "/hgnc.txt", Reply(b"hgnc_id\tsymbol\tprev_symbol\nHGNC:1\tH1-2\tHIST1H1C\n"), PAGE, Reply()
    )
    reference.download()
    for cause in ("web page", "is empty"):
        with pytest.raises(OncohortError, match=cause):
            reference.download()
    assert Landed(reference.land).rows("gene_reference", "symbol", "previous_symbols") == [
        ("H1-2", "HIST1H1C")
    ]
