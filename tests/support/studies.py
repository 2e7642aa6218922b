"""Tiny cBioPortal studies, and the project's SQL run on them in memory."""

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.in_memory import Curation
from oncohort.orchestration.curation.inputs import settings_rows
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings as studies
from oncohort.orchestration.sources.base import source_of

_KINDS = {
    "patients": ("CLINICAL", "PATIENT_ATTRIBUTES"),
    "samples": ("CLINICAL", "SAMPLE_ATTRIBUTES"),
    "mutations": ("MUTATION_EXTENDED", "MAF"),
    "matrix": ("GENE_PANEL_MATRIX", "GENE_PANEL_MATRIX"),
    "timeline": ("CLINICAL", "TIMELINE"),
    "cna": ("COPY_NUMBER_ALTERATION", "DISCRETE"),
    "sv": ("STRUCTURAL_VARIANT", "SV"),
    "expression": ("MRNA_EXPRESSION", "CONTINUOUS"),
}
MAF = "Tumor_Sample_Barcode|Hugo_Symbol|Variant_Classification|HGVSp_Short|Mutation_Status"


def write_study(folder, sequenced=None, panels=None, **tables):
    """Each table is a list of rows with `|` between cells. By default a patient has one sample."""
    if "samples" not in tables:
        ids = [row.split("|")[0] for row in tables["patients"][1:]]
        tables["samples"] = ["PATIENT_ID|SAMPLE_ID", *(f"{name}|{name}" for name in ids)]
    files = {"meta_study.txt": f"cancer_study_identifier: {folder.name}\ntype_of_cancer: nsclc\n"}
    for name, table in tables.items():
        alteration, datatype = _KINDS[name]
        files[f"data_{name}.txt"] = "\n".join(table).replace("|", "\t") + "\n"
        files[f"meta_{name}.txt"] = (
            f"genetic_alteration_type: {alteration}\ndatatype: {datatype}\n"
            f"stable_id: {name}\ndata_filename: data_{name}.txt\n"
        )
    if sequenced is not None:
        files["case_lists/sequenced.txt"] = (
            f"stable_id: {folder.name}_sequenced\ncase_list_ids: {sequenced}\n"
        )
    for name, genes in (panels or {}).items():
        files[f"data_gene_panel_{name}.txt"] = f"stable_id: {name}\ngene_list: {genes}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def curation_of(workspace, settings):
    """All of a workspace's landings, curated from nothing."""
    landed = studies.landed_sources(workspace, settings)
    rows = settings_rows(settings, {study_id: each.checksum for study_id, each in landed.items()})
    return Curation([each.folder for each in landed.values()], rows)


class Curated:
    """`entries` are the studies' tables in oncohort.toml."""

    def __init__(self, root, entries, **sections):
        workspace = Workspace(root)
        settings = Settings.model_validate({"format_version": 1, "studies": entries, **sections})
        for study_id in settings.sources:
            studies.land(source_of(workspace, settings, study_id))
        self._curation = curation_of(workspace, settings)

    @classmethod
    def of_tiny_studies(cls, root, tiny, **sections):
        """`tiny` holds the arguments of `write_study` by study ID, and under `rules` the study's settings."""
        entries = {}
        for study_id, parts in tiny.items():
            write_study(root / study_id, **{name: part for name, part in parts.items() if name != "rules"})
            entries[study_id] = {"source": "cbioportal", "path": study_id, **parts.get("rules", {})}
        return cls(root, entries, **sections)

    def connection_with(self, *tables):
        for table in tables:
            self._curation.ref(table)
        return self._curation.connection

    def rows(self, table, study_id, columns, where="true", group=False):
        query = f"select {columns} from {self._curation.ref(table)} where study_id = ? and ({where})"
        query += f"{' group by all' if group else ''} order by all"
        return self._curation.connection.execute(query, [study_id]).fetchall()

    def query(self, template):
        return self._curation.query(f"{template} order by all").fetchall()

    def value(self, table, study_id, expression, where="true"):
        ((value,),) = self.rows(table, study_id, expression, where)
        return value

    def issue(self, study_id, kind):
        """The wording of all findings of a kind."""
        return " ".join(
            detail for (detail,) in self.rows("data_issues", study_id, "detail", f"kind = '{kind}'")
        )
