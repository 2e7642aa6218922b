from oncohort.orchestration.demo.files import write_folder
from tests.orchestration.landed import tsv
from tests.orchestration.sources.study import MAF, land, panel, study_files

MATRIX = tsv("SAMPLE_ID | mutations", "S1 | Small", "S2 | NA")


def test_the_matrix_names_a_panel_for_each_kind_of_data(tmp_path):
    matrix = tsv("SAMPLE_ID | mutations | gistic | methylation", "S1 | A | B | C")
    landed = land(tmp_path, study_files(gene_panel_matrix=matrix, gistic=None, methylation=None))
    assert landed.rows("panel_matrix", "sample_id", "profile", "panel_id") == [
        ("S1", "mutations", "A"),
        ("S1", "copy_number", "B"),
    ]


def test_a_misnamed_column_of_the_matrix_is_a_warning(tmp_path):
    landed = land(tmp_path, study_files(gene_panel_matrix=MATRIX.replace("mutations", "mutation")))
    ((severity, detail),) = landed.rows("issues", "severity", "detail")
    assert severity == "warning"
    assert detail.endswith("Did you mean 'mutations'?")


def test_a_meta_file_names_the_panel_of_the_samples_that_the_matrix_lacks(tmp_path):
    files = study_files(mutations=MAF, gene_panel_matrix=MATRIX) | {"gene_panel.txt": panel("USUAL", "TP53")}
    files["meta_mutations.txt"] += "gene_panel: USUAL\n"
    landed = land(tmp_path, files)
    assert landed.rows("panel_matrix", "sample_id", "panel_id") == [
        ("S1", "Small"),
        ("S2", "NA"),
        ("S3", "USUAL"),
    ]
    assert landed.rows("panel_genes", "panel_id", "gene") == [("USUAL", "TP53")]


def test_only_the_panels_that_the_study_names_are_landed(tmp_path):
    supplied = {
        "a.txt": panel("SMALL", "TP53", "MLL3"),
        "b.txt": panel("OTHER", "TERT"),
        "notes.txt": "Ours.",
    }
    write_folder(tmp_path / "panels", supplied)
    landed = land(tmp_path, study_files(gene_panel_matrix=MATRIX), panels="panels")
    assert landed.rows("panel_genes", "panel_id", "gene") == [("SMALL", "TP53"), ("SMALL", "MLL3")]


def test_a_clinical_column_can_name_a_panel(tmp_path):
    write_folder(tmp_path, {"small.txt": panel("SMALL", "TP53")})
    files = study_files(clinical_sample=tsv("PATIENT_ID | SAMPLE_ID | GENE_PANEL", "P1 | S1 | small"))
    assert land(tmp_path, files, panels="small.txt").column("panel_genes", "gene") == ["TP53"]


def test_the_studys_own_panel_outranks_a_supplied_one(tmp_path):
    write_folder(tmp_path / "panels", {"a.txt": panel("SMALL", "TP53")})
    files = study_files(gene_panel_matrix=MATRIX) | {"data_gene_panel_small.txt": panel("SMALL", "KRAS")}
    landed = land(tmp_path, files, panels="panels")
    assert landed.column("panel_genes", "gene") == ["KRAS"]
    assert "issues" not in landed.tables


def test_entrez_ids_are_not_taken_for_symbols(tmp_path):
    files = study_files(gene_panel_matrix=MATRIX) | {
        "data_gene_panel_small.txt": panel("SMALL", "7157", "3845")
    }
    landed = land(tmp_path, files)
    assert "panel_genes" not in landed.tables
    assert landed.column("issues", "detail") == ["The panel SMALL lists Entrez IDs. Supply it with symbols."]
