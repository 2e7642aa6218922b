"""Building the workspace that is frozen, with whichever oncohort is on the import path."""

import subprocess
import sys

from oncohort.analytics.cohorts import (
    Attribute,
    Cohort,
    Expression,
    Field,
    Gene,
    Ids,
    Prediction,
    Treatment,
    Within,
    save_cohort,
)
from tests.compatibility import simulated

STUDY = 'simulated = true\ncancer_type = "nsclc"'
MODEL = """outcome = "durable_benefit"
features = ["age_years", "sex", "log_tmb", "pdl1_percent", "KRAS", "STK11"]
against_lightgbm = false
n_folds = 2
n_repeats = 1"""
RULES = """kind = "rules"
study = "GSE0"
prior_weight = 2.0
sweep = [0.0, 2.0]
compare = false
n_folds = 2
n_repeats = 1"""
#: The second refresh turns each `# pin` into a pin.
SETTINGS = f"""format_version = 1

[persons]
links = [["trial:T60", "clinic:C01"]]

[gene_reference]
path = "files/hgnc/genes.tsv"

[studies.trial]
source = "cbioportal"
path = "files/trial"
immunotherapy = true
{STUDY}

[studies.clinic]
source = "table"
path = "files/clinic/patients.tsv"
maf = "files/clinic/calls.maf"
panel = "files/clinic/panel.txt"
immunotherapy = true
{STUDY}

[studies.TCGA-SIMULATED]
source = "tcga"
path = "files/gdc"
{STUDY}

[studies.GSE0]
source = "geo"
path = "files/geo"
columns = {{ sample_class = "tissue" }}
{STUDY}

[studies.exomes]
source = "tumors"
path = "files/tumors/samples.tsv"
{STUDY}

[models]
ici_response.enabled = false
lightgbm_benefit.enabled = false
nb_evidence.enabled = false
nb_frequency.enabled = false
tan_evidence.enabled = false
tan_frequency.enabled = false

[models.ici_benefit]
against_lightgbm = false
n_folds = 2
n_repeats = 1
# pin = 1

[models.boosted]
kind = "lightgbm"
{MODEL}

[models.naive]
kind = "naive_bayes"
{MODEL}

[models.tree]
kind = "tan"
{MODEL}

[models.climbed]
kind = "network"
required_edges = [["durable_benefit", "log_tmb"], ["durable_benefit", "STK11"]]
{MODEL}

[models.tissue]
expected = ["EGFR"]
{RULES}

[models.discovery]
unwanted = ["EGFR"]
{RULES}

[models.somatic]
learners = ["lightgbm", "xgboost"]
folds = 2
# pin = 1
"""

_TREATED = Cohort([Field("is_immunotherapy", True)], name="Treated", description="Simulated patients")
COHORTS = [
    _TREATED,
    Cohort([Field("histology", ["squamous"]), Field("age_years", at_least=50, below=80)], name="Fields"),
    Cohort(
        [Attribute("SITE", "North"), Attribute("DAYS_TO_CONSENT", above=2, at_most=15)], name="Attributes"
    ),
    Cohort([Gene("KRAS", protein_changes=["G12C"]), ~(Gene("STK11") & Gene("KEAP1"))], name="Mutations"),
    Cohort([Gene("MET", "amplification") | Gene("TP53", "deep_deletion")], name="Copy number"),
    Cohort([Gene("ALK", "fusion")], name="Fusions"),
    Cohort([Expression("CD274", at_least=50), Expression("CD8A", "value", above=6.55)], name="Expression"),
    Cohort([Treatment(["nivolumab"])], name="Treatments"),
    Cohort([Prediction("ici_benefit")], name="Predictions"),
    Cohort([Within(_TREATED), ~Ids(["T01", "clinic:C01"])], name="Zoë's persons"),
]


def build(root):
    """Two releases. The second has more patients, and so a second version of each model of patients."""
    _refresh(root, SETTINGS, n_clinic_patients=35)
    for cohort in COHORTS:
        save_cohort(cohort, root)
    _refresh(root, SETTINGS.replace("# pin", "pin"), n_clinic_patients=50)


def _refresh(root, settings, n_clinic_patients):
    for name, text in simulated.files(n_clinic_patients).items():
        file = root / "files" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    (root / "oncohort.toml").write_text(settings, encoding="utf-8")
    command = [sys.executable, "-m", "oncohort.orchestration", "--workspace", root, "--offline", "refresh"]
    subprocess.run(command, check=True)
