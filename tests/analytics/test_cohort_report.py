import re

from bs4 import BeautifulSoup

from oncohort.analytics import connect, explore
from oncohort.analytics.cohorts import Cohort, Field, Ids, load_cohort
from oncohort.analytics.reports.cohort import cohort_report
from oncohort.analytics.storage.releases import current_release
from tests.support.cli import in_process, oncohort, one_error


def test_the_report_is_one_file_with_its_methods_and_release(demo_workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(demo_workspace.root))
    file = tmp_path / "report.html"
    assert "Did you mean 'TMB high'" in one_error(
        oncohort(demo_workspace, "report", "TMB hi", "--output", file)
    )
    in_process("report", "kras adenocarcinoma", "--output", file)
    page = BeautifulSoup(file.read_text(), "html.parser")
    with connect(demo_workspace.root) as connection:
        n_persons = load_cohort("KRAS adenocarcinoma", demo_workspace).count(connection)
        assert len(connection.execute(page.pre.text).fetchall()) == n_persons
    release_id = current_release(demo_workspace).release_id
    for text in [f"{n_persons} persons", release_id, "Simulated data", "Greenwood", "Number at risk", "KRAS"]:
        assert text in page.text
    assert not page.select("script, link, [src], [href]")


def test_a_report_of_one_person_or_none_names_nobody(demo_workspace):
    with connect(demo_workspace.root) as connection:
        one = cohort_report(connection, Cohort([Ids(["MEL001", "MEL001x"])], "a <b>bold</b> name")).html()
        none = cohort_report(connection, Cohort([Field("nlr", below=0)])).html()
    assert "1 person from 1 study" in one and "<b>" not in one and not re.search("(?i)MEL001", one)
    assert "1 listed ID matched nobody." in one
    listed = explore(demo_workspace.root, Cohort([Ids(["MEL001", "MEL002", "MEL001x"])]))
    table = listed.report([listed.table1()]).html()
    assert "1 listed ID matched nobody." in table and "MEL001x" not in table
    assert "0 persons" in none and "Methods" in none
