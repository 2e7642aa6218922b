"""Simulated studies of the size of the largest public ones, written by DuckDB."""

from pathlib import Path

import duckdb

from benchmarks.measure import run_program
from oncohort.analytics.storage.warehouse import sql_text
from oncohort.orchestration.demo.cbioportal import StudyFiles, panel_file
from oncohort.orchestration.demo.files import write_folder
from oncohort.orchestration.demo.genes import genome

N_PANELS, CALLS_PER_SAMPLE, CALLS_PER_EXOME = 100, 12, 200
GENES = list(genome().index) + [f"SIM{number}" for number in range(20_000 - len(genome()))]

# `draw` is uniform on 0 to 1, and fixed by its arguments.
_MACROS = """
    create macro draw(n, what) as (hash(n, what, getvariable('study')) % 1000003) / 1000003;
    create macro pick(n, what, choices) as choices[1 + floor(draw(n, what) * len(choices))::int];
    create macro patient(n) as getvariable('study') || '-' || n;
"""
_PATIENTS = """
    select patient(n) as PATIENT_ID, pick(n, 1, ['Female', 'Male']) as SEX,
        30 + floor(58 * draw(n, 2))::int as AGE,
        pick(n, 3, ['Never', 'Former', 'Current']) as SMOKING_STATUS, 'Center ' || n % 19 as CENTER,
        pick(n, 4, ['White', 'Black', 'Asian', 'Other', 'Unknown']) as RACE,
        round(-30 * ln(1 - draw(n, 5)), 2) as OS_MONTHS, pick(n, 6, ['1:DECEASED', '0:LIVING']) as OS_STATUS,
        round(OS_MONTHS * draw(n, 7), 2) as PFS_MONTHS, pick(n, 6, ['1:Event', '0:Censored']) as PFS_STATUS
    from range({n}) as numbers (n)
"""
_SAMPLES = """
    select patient(n) as PATIENT_ID, patient(n) || '-T' as SAMPLE_ID,
        pick(n, 8, ['LUAD', 'LUSC', 'SKCM', 'IDC', 'COAD', 'PRAD', 'PAAD', 'GBM']) as ONCOTREE_CODE,
        pick(n, 9, ['Primary', 'Metastasis']) as SAMPLE_TYPE,
        round(20 * draw(n, 10) ^ 2, 2) as TMB_NONSYNONYMOUS,
        if({n_panels} > 0, 'PANEL' || n % greatest({n_panels}, 1), 'WES') as GENE_PANEL
    from range({n}) as numbers (n)
"""
_CALLS = """
    select getvariable('genes')[1 + floor({n_genes} * draw(n, 11) ^ 2)::int] as Hugo_Symbol,
        'GRCh37' as NCBI_Build, 1 + hash(Hugo_Symbol) % 22 as Chromosome,
        1000000 + 3 * floor(900 * draw(n, 12))::int as Start_Position,
        Start_Position as End_Position,
        'C' as Reference_Allele, 'T' as Tumor_Seq_Allele2, 'SNP' as Variant_Type,
        pick(n, 13, ['Missense_Mutation', 'Missense_Mutation', 'Nonsense_Mutation', 'Silent'])
            as Variant_Classification,
        patient(floor({n} * draw(n, 14))::int) || '-T' as Tumor_Sample_Barcode,
        'p.A' || (Start_Position - 999997) // 3 || 'V' as HGVSp_Short,
        100 + n % 400 as t_ref_count, 10 + n % 90 as t_alt_count
    from range({n_calls}) as numbers (n)
"""
_EXPRESSION = "select getvariable('genes')[n + 1] as Hugo_Symbol, {columns} from range(20000) as numbers (n)"


def write_study(folder: Path, n_samples: int, on_panels: bool = True, n_expression: int = 0) -> Path:
    """A study in cBioPortal's format, named as its folder is."""
    study = StudyFiles(folder.name, name=f"Simulated {folder.name}", description="", cancer_type="mixed")
    sizes = {"n": n_samples, "n_panels": N_PANELS * on_panels, "n_genes": 300 if on_panels else len(GENES)}
    sizes["n_calls"] = n_samples * (CALLS_PER_SAMPLE if on_panels else CALLS_PER_EXOME)
    queries = {"clinical_patient": _PATIENTS, "clinical_sample": _SAMPLES, "mutations": _CALLS}
    if n_expression:
        columns = (f'round(12 * draw(n, {n}), 3) as "{folder.name}-{n}-T"' for n in range(n_expression))
        queries["mrna_seq"] = _EXPRESSION.format(columns=", ".join(columns))
    folder.mkdir(parents=True)
    with duckdb.connect() as connection:
        connection.execute("set variable study = ?", [folder.name])
        connection.execute("set variable genes = ?", [GENES])
        connection.execute("set enable_progress_bar = false;" + _MACROS)
        for profile, query in queries.items():
            file = sql_text(str(folder / study.add_meta(profile)))
            connection.execute(f"copy ({query.format(**sizes)}) to {file} (delimiter '\t', header)")
    for number in range(sizes["n_panels"]):
        genes = GENES[: 280 + 7 * number]
        study.files[f"data_gene_panel_{number}.txt"] = panel_file(f"PANEL{number}", genes)
    return write_folder(folder, study.files)


def add_study(workspace: Path, study: Path) -> None:
    run_program("oncohort", "--workspace", workspace, "add", "cbioportal", study)


def large_workspace(folder: Path, n_samples: int, is_refreshed: bool = True) -> Path:
    """`n_samples` on gene panels and, for every 250 of them, 10 exomes and one sample's expression."""
    run_program("oncohort", "--workspace", folder, "init")
    add_study(folder, write_study(folder / "panels", n_samples))
    add_study(folder, write_study(folder / "exomes", n_samples // 25, False, n_samples // 250))
    if is_refreshed:
        run_program("oncohort", "--workspace", folder, "refresh")
    return folder
