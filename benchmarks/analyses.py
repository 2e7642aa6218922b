"""A forest of subgroups beside R's survival package, and each analysis of a paper on the largest cohort."""

import io
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np

from benchmarks.measure import MissingDataError, Result, seconds
from oncohort.analytics.cohorts.fields import field_names
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.storage.warehouse import open_read_only

N_BESIDE_R, N_LARGEST, N_REPEATS = 10_000, 260_000, 5
#: Ten variables of two levels each.
SUBGROUPS = [
    "sex",
    "histology",
    "smoking",
    "ecog",
    "regimen",
    "sample_type",
    "has_prior_therapy",
    "is_ldh_elevated",
    "pdl1_category",
    "line_of_therapy",
]

# Twenty studies. Times are to the day. The other columns of a record are added empty.
_MARTS = """
    create macro draw(n, what) as (hash(n || ' ' || what) % 1000003) / 1000003;
    create macro either(n, what, one, other) as if(draw(n, what) < 0.4, one, other);
    create table patient_records as
        select 'study' || n % 20 as study_id, 'P' || n as patient_id, patient_id as person_id,
            patient_id as split_group, patient_id || '-T' as sample_id, 'PANEL' as panel_id,
            'PANEL' as tmb_assay, true as is_sequenced, true as is_simulated, 'nsclc' as cancer_type,
            30 + 58 * draw(n, 1) as age_years, 20 * draw(n, 2) ^ 2 as tmb_per_mb,
            either(n, 3, 'new', 'control') as trial_arm,
            draw(n, 4) < 0.2 + tmb_per_mb / 50 as objective_response,
            objective_response as durable_benefit, either(n, 5, 'female', 'male') as sex,
            either(n, 6, 'squamous', 'adenocarcinoma') as histology, either(n, 7, 'never', 'ever') as smoking,
            either(n, 8, 0, 1) as ecog, either(n, 9, 'combination', 'monotherapy') as regimen,
            either(n, 10, 'metastasis', 'primary') as sample_type, draw(n, 11) < 0.4 as has_prior_therapy,
            draw(n, 12) < 0.4 as is_ldh_elevated, either(n, 13, 'high', 'low') as pdl1_category,
            either(n, 14, 1, 2) as line_of_therapy,
            ceil(-if(trial_arm = 'new', 1200, 900) * ln(1 - draw(n, 15))) / 30.4375 as follow_up_months
        from range({n}) as numbers (n);
    create table survival as
        select study_id, patient_id, 'OS' as endpoint, 'diagnosis' as time_origin, follow_up_months as months,
            draw(patient_id, 16) < 0.6 as event
        from patient_records;
    create table patients as select study_id, patient_id, person_id from patient_records;
    create table samples as select study_id, patient_id, sample_id, sample_type from patient_records;
    create table genes as select 'G' || n as gene from range(10) as numbers (n);
    create view expression_features as from genes;
    create table expression as
        select study_id, sample_id, gene, 12 * draw(sample_id, gene) as value
        from samples, genes order by gene;
    create table study_overlaps (study_id text, other_study_id text);
    create table study_pairs (study_id text, other_study_id text, checked_by text);
"""
# Prints the median seconds, and then each subgroup's hazard ratio and p-value of interaction.
_IN_R = f"""
    library(survival)
    persons <- read.csv(commandArgs(TRUE)[1])
    persons$os <- Surv(persons$months, persons$event == "true")
    forest <- function() {{
        overall <- coxph(os ~ trial_arm, persons)
        do.call(rbind, lapply(c({", ".join(map(repr, SUBGROUPS))}), function(name) {{
            persons$level <- factor(persons[[name]])
            fits <- lapply(split(persons, persons$level), function(some) coxph(os ~ trial_arm, some))
            test <- anova(coxph(os ~ trial_arm + level, persons), coxph(os ~ trial_arm * level, persons))
            cbind(exp(sapply(fits, coef)), test[2, 4])
        }}))
    }}
    found <- forest()
    cat(median(replicate({N_REPEATS}, system.time(forest())[["elapsed"]])), "\\n")
    write.table(found, row.names = FALSE, col.names = FALSE)
"""
ANALYSES: dict[str, Callable[[Exploration], object]] = {
    "Cox regression, 4 terms in 20 strata": lambda cohort: cohort.regression(
        "OS", "trial_arm", adjust=["age_years", "sex", "tmb_per_mb"], strata="study_id"
    ),
    "Logistic regression, 4 terms in 20 strata": lambda cohort: cohort.regression(
        "objective_response", "trial_arm", adjust=["age_years", "sex", "tmb_per_mb"], strata="study_id"
    ),
    "Forest of 20 subgroups": lambda cohort: cohort.subgroups("OS", "trial_arm", SUBGROUPS),
    "Meta-analysis of 20 studies": lambda cohort: cohort.meta_analysis("OS", "trial_arm"),
    "Four curves, pairwise tests and follow-up": lambda cohort: repr(
        cohort.survival("OS", ["trial_arm", "sex"])
    ),
    "Rates": lambda cohort: cohort.plot("trial_arm", "objective_response").chart,
    "Boxes": lambda cohort: cohort.plot("objective_response", "tmb_per_mb").chart,
    "Scatter": lambda cohort: cohort.plot("age_years", "tmb_per_mb").chart,
    "ROC curve": lambda cohort: cohort.plot("objective_response", "tmb_per_mb", kind="roc").chart,
    "Heatmap of 10 genes": lambda cohort: (
        cohort.plot("sex", [f"G{n}" for n in range(10)], kind="heatmap").chart
    ),
}


def run(folder: Path) -> Iterator[Result]:
    with open_read_only(write_marts(folder, N_LARGEST)) as connection:
        everyone = Exploration(connection)
        plain = seconds(lambda: everyone.frame(["age_years"]), repeats=3)
        for name, analyse in ANALYSES.items():
            ours = seconds(partial(analyse, everyone), repeats=3)
            yield Result(
                f"{name}, {N_LARGEST:,} patients", ours, 2, f"Reading their records alone: {plain:.2f} s"
            )
    yield beside_r(folder)


def beside_r(folder: Path) -> Result:
    if not shutil.which("Rscript"):
        raise MissingDataError("the forest beside R needs Rscript, with the survival package, on the PATH")
    table, script = folder / "persons.csv", folder / "forest.R"
    with open_read_only(write_marts(folder, N_BESIDE_R)) as connection:
        everyone, forest = Exploration(connection), ANALYSES["Forest of 20 subgroups"]
        found = everyone.subgroups("OS", "trial_arm", SUBGROUPS).table[["estimate", "p_interaction"]][1:]
        ours = seconds(lambda: forest(everyone), repeats=N_REPEATS)
        columns = f"months, event::text as event, trial_arm, {', '.join(SUBGROUPS)}"
        query = f"select {columns} from patient_records join survival using (study_id, patient_id)"
        connection.sql(query).df().to_csv(table, index=False)
    script.write_text(_IN_R, encoding="utf-8")
    printed = subprocess.run(["Rscript", script, table], capture_output=True, text=True, check=True).stdout
    theirs, expected = float(printed.split()[0]), np.loadtxt(io.StringIO(printed), skiprows=1)
    np.testing.assert_allclose(np.sort(found, axis=0), np.sort(expected, axis=0), rtol=1e-6)
    beside = f"{ours:.2f} s from the warehouse; R's `coxph` and `anova` on a ready data frame: {theirs:.2f} s"
    task = f"Forest of 20 subgroups, {N_BESIDE_R:,} patients, against R"
    return Result(task, theirs / ours, 5, beside, unit="times as fast", is_more_better=True)


def write_marts(folder: Path, n_persons: int) -> Path:
    file = folder / f"marts_{n_persons}.duckdb"
    with duckdb.connect(file) as connection:
        connection.execute(_MARTS.format(n=n_persons))
        for name in field_names():
            connection.execute(f"alter table patient_records add column if not exists {name} text")
    return file
