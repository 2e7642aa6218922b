"""What a model card says in words. The limits follow from the version's own figures."""

from collections.abc import Iterator

import pandas as pd

from oncohort.analytics.cohorts.duplicates import among, unchecked_cautions
from oncohort.analytics.models.patient import baselines
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import RANKINGS
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import LANDMARK, ModelSpec, outcome_label
from oncohort.analytics.models.patient.validation import n_repeats
from oncohort.analytics.overview import shared_persons
from oncohort.analytics.text.wording import mid_sentence, plain, sentence, with_interval

CONCORDANCE = (
    "The concordance is the share of pairs in which the person with the higher probability was free of the "
    "event for longer. Within cancer types, only persons of one type are paired. Under 6, 12 and 24 months, "
    "tables give the share observed to be free of it then, and the share expected."
)
CONTROLS = (
    "These are hazard ratios per standard deviation of the score: below 1, a higher score does better. "
    "Each ratio compares persons of one study and cancer type, and none is scored by a model that learned "
    "from them. Persons are controls / treated. A control is anyone not known to have had a checkpoint "
    "inhibitor. The prognostic share is the controls' log hazard ratio over that of the treated, and is "
    "over 100% where the score is stronger among controls. Only randomised arms show the drug's effect: "
    "other groups also differ in who they are, and in when their clocks start. The p-values are not "
    "corrected for the number of rows."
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
    if spec.is_survival:
        by_type = ", and a baseline for each cancer type" if "cancer_type" in spec.features else ""
        yield f"It gives a whole curve, from effects that all patients share{by_type}."
    yield f"{KINDS[spec.kind].label}. {KINDS[spec.kind].unknowns}"
    if spec.frequent_genes:
        yield f"Genes that are mutated in over {spec.frequent_genes:.0%} are chosen anew in each fold."
    yield f"This version was {results.training_method}."
    yield (
        f"Validation: {n_repeats(spec, results.n_patients)} times {spec.n_folds}-fold cross-validation, "
        "and each study left out in turn. Records that are known or suspected to be one person's stay on "
        "one side of each split, and every fold trains from nothing."
    )


def about_baselines(results: ModelResults, rows: pd.DataFrame) -> Iterator[str]:
    yield "Each row compares on the same persons, with 95% intervals; 0.5 is chance."
    if results.is_survival:
        yield (
            "LORIS is the pan-cancer formula without its term for the cancer type, where persons have TMB, "
            "prior therapy, albumin, NLR and age."
        )
    else:
        yield "LORIS appears only where persons have TMB, PD-L1, prior therapy, albumin and NLR."
    if "priors" in set(rows["baseline"]):
        yield "The priors alone learn from nobody, and weak priors leave the effects to the patients alone."
    yield from rows["warning"].dropna()


def about_controls(rows: pd.DataFrame) -> Iterator[str]:
    """What each control group says, from rows of `model_controls`."""
    for (study_id, endpoint), terms in rows.groupby(["control_study", "endpoint"]):
        of = terms.set_index("term")
        in_controls = "also ranks" if of["upper"]["controls"] < 1 else "does not clearly rank"
        if of["upper"]["interaction"] < 1:
            beyond = (
                "It is stronger among the treated, as it would if part of it predicted the drug's effect."
            )
        elif of["lower"]["interaction"] > 1:
            beyond = "It is weaker among the treated, so a high score is no sign of gain from the drug."
        else:
            beyond = "It is not clearly stronger among the treated, so it is not shown to predict the effect."
        yield f"{study_id}, {endpoint}: the score {in_controls} the survival of controls. {beyond}"


def without_controls(results: ModelResults, *, is_old_release: bool) -> str:
    if not ModelSpec.model_validate(results.settings).needs_immunotherapy:
        return "This is not a model of a treatment, so its score is one of prognosis."
    if is_old_release:
        return "This release is older than the comparison with controls. Run oncohort refresh."
    if not results.is_current:
        return "Only the current version is compared with controls."
    return (
        "Everyone it learned from was treated, so it cannot tell the drug's effect from a good prognosis. "
        "That takes 30 patients who had no checkpoint inhibitor, with survival times and some of its inputs."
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
    n_events = results.n_with_outcome
    rarer = n_events if results.is_survival else min(n_events, results.n_patients - n_events)
    if rarer < EVENTS_PER_FEATURE * len(known):
        what = "an event" if results.is_survival else "the rarer outcome"
        yield f"{rarer} persons with {what} are few for {len(known)} features."
    if results.training_method.startswith("continued"):
        yield "Its trees were continued from an earlier version's, but its figures are those of a fresh fit."
    if results.settings.get("unprofiled_as_wild_type"):
        yield "A gene that was not profiled counts as wild type, so it can stand in for a study."
    if results.settings.get("priors"):
        yield "If the studies it is tested on informed its priors, its validation flatters it."
    if results.is_survival:
        yield "It takes each effect to be the same at all times, and in all cancer types."
    elif LANDMARK.fullmatch(results.outcome):
        yield "Persons censored before that time are left out, which makes the outcome look rarer than it is."
    if ModelSpec.model_validate(results.settings).needs_immunotherapy:
        yield "Everyone it learned from was treated, so its score mixes prognosis with the drug's effect."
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
    if (area := results.cross_validated(results.ranking)).lower <= 0.5:
        yield f"Its {RANKINGS[results.ranking]} of {with_interval(*area)} is not clearly above chance."
    pooled = results.rows("model_baselines", "cross_validation")
    if unbeaten := [
        mid_sentence(baselines.BASELINES[name]) if "priors" in name else baselines.BASELINES[name]
        for name in pooled.loc[pooled["difference_lower"] <= 0, "baseline"]
    ]:
        yield f"It is not clearly better than {' or '.join(unbeaten)}."
    if (slope := results.cross_validated("calibration_slope")).upper < 1:
        yield f"Its probabilities are too extreme: the calibration slope is {with_interval(*slope)}."
    left_out = results.rows("model_metrics", "leave_study_out")
    if left_out.empty:
        yield "It has not been tested on a study that it did not learn from."
    elif off := _miscalibrated(left_out):
        yield f"Its average probability did not carry over to {', '.join(off)}, and may not elsewhere."


def _miscalibrated(metrics: pd.DataFrame) -> list[str]:
    """The cohorts whose expected share lies outside the interval of the observed one."""
    observed, expected = (
        metrics[metrics["metric"].isin([f"{name}_rate", f"{name}_12_months"])].set_index("cohort")
        for name in ("observed", "expected")
    )
    return list(observed.index[~expected["value"].between(observed["lower"], observed["upper"])])
