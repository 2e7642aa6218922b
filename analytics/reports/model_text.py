"""What a model card says in words. The limits follow from the version's own figures."""

from collections.abc import Iterator

from oncohort.analytics.cohorts.duplicates import among, unchecked_cautions
from oncohort.analytics.models.patient import baselines
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import ICI_OUTCOMES, LANDMARK, ModelSpec, outcome_label
from oncohort.analytics.models.patient.validation import n_repeats
from oncohort.analytics.overview import shared_persons
from oncohort.analytics.text.wording import plain, sentence, with_interval

BASELINES = (
    "Each row compares on the same persons, with 95% intervals; an AUC of 0.5 is chance. "
    "LORIS appears only where persons have TMB, PD-L1, prior therapy, albumin and NLR."
)
#: The usual least number of persons with the rarer outcome for each feature.
EVENTS_PER_FEATURE = 10


def method(results: ModelResults) -> Iterator[str]:
    spec = ModelSpec.model_validate(results.settings)
    patients = f"patients with {plain(spec.cancer_type).lower() if spec.cancer_type else 'any cancer'}"
    if spec.needs_immunotherapy:
        patients += " who are given an immune checkpoint inhibitor"
    if spec.cohort:
        patients += f" in the cohort '{spec.cohort}'"
    yield f"It estimates the probability of {outcome_label(spec.outcome)} in {patients}."
    yield f"{KINDS[spec.kind].label}. {KINDS[spec.kind].unknowns}"
    if spec.frequent_genes:
        yield f"Genes that are mutated in over {spec.frequent_genes:.0%} are chosen anew in each fold."
    yield f"This version was {results.training_method}."
    yield (
        f"Validation: {n_repeats(spec, results.n_patients)} times {spec.n_folds}-fold cross-validation, "
        "and each study left out in turn. Records that are known or suspected to be one person's stay on "
        "one side of each split, and every fold trains from nothing."
    )


def limits(results: ModelResults) -> Iterator[str]:
    if results.is_simulated:
        yield "Its patients are simulated, so it says nothing about real ones."
    if results.warning:
        yield f"{sentence(results.warning)}."
    yield from _duplicate_limits(results)
    yield from _performance_limits(results)
    known = results.rows("model_missingness").groupby("feature", sort=False)["n_known"].sum()
    if absent := [feature(str(name)).label for name in known.index[known == 0]]:
        yield f"Nobody it learned from has {', '.join(absent)}, so any effect of that is untested."
    rarer = min(results.n_positive, results.n_patients - results.n_positive)
    if rarer < EVENTS_PER_FEATURE * len(known):
        yield f"{rarer} persons with the rarer outcome are few for {len(known)} features."
    if results.settings.get("unprofiled_as_wild_type"):
        yield "A gene that was not profiled counts as wild type, so it can stand in for a study."
    if results.settings.get("priors"):
        yield "If the studies it is tested on informed its priors, its validation flatters it."
    if LANDMARK.fullmatch(results.outcome):
        yield "Persons censored before that time are left out, which makes the outcome look rarer than it is."
    if results.outcome in ICI_OUTCOMES:
        yield "Everyone was treated, so it cannot tell the effect of treatment from a good prognosis."
    yield (
        "It takes a value to be unknown for reasons unrelated to the outcome. Its intervals cover the "
        "sampling of the persons tested, not differences between centres. It is untested by ethnicity."
    )


def _duplicate_limits(results: ModelResults) -> Iterator[str]:
    yield from unchecked_cautions(results.connection, results.training_studies)
    shared = among(shared_persons(results.connection), results.training_studies)
    if suspected := [
        f"{pair.n_suspected:,} in {pair.study_id} and {pair.other_study_id}"
        for pair in shared[shared["n_suspected"] > 0].itertuples()
    ]:
        yield f"Its studies have suspected duplicates, who may count twice: {'; '.join(suspected)}."


def _performance_limits(results: ModelResults) -> Iterator[str]:
    if (area := results.cross_validated("auc")).lower <= 0.5:
        yield f"Its AUC of {with_interval(*area)} is not clearly above chance."
    pooled = results.rows("model_baselines", "cross_validation")
    if unbeaten := [
        baselines.BASELINES[name] for name in pooled.loc[pooled["difference_lower"] <= 0, "baseline"]
    ]:
        yield f"It is not clearly better than {' or '.join(unbeaten)}."
    if (slope := results.cross_validated("calibration_slope")).upper < 1:
        yield f"Its probabilities are too extreme: the calibration slope is {with_interval(*slope)}."
    ratios = results.rows("model_metrics", "leave_study_out").query("metric == 'observed_over_expected'")
    if ratios.empty:
        yield "It has not been tested on a study that it did not learn from."
    elif off := list(ratios.query("lower > 1 or upper < 1")["cohort"]):
        yield f"Its average probability did not carry over to {', '.join(off)}, and may not elsewhere."
