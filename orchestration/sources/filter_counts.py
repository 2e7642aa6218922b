"""What each filter leaves of the alleles in a study's VCFs."""

from oncohort.orchestration.curation.in_memory import Curation

#: The columns of `tumor_samples`, in the order of the filters.
_STEPS = {
    "n_alleles": "in all",
    "n_with_reads": "with reads in the tumor",
    "n_on_target": "on target",
    "n_passing": "passing",
    "n_coding": "coding",
    "n_rare": "under 1% in the population",
    "n_candidates": "distinct and not in the panel of normals: the candidates",
}


def filter_counts(curation: Curation) -> list[str]:
    """A line for each filter, with its range over the tumors. No lines for a study without VCFs."""
    tumors = curation.query("from {{ ref('tumor_samples') }}").df()
    if tumors.empty:
        return []
    width = len(f"{tumors['n_alleles'].sum():,}")
    lines = ["", "Alleles that each filter leaves:"]
    for column, words in _STEPS.items():
        counts = tumors[column]
        spread = f" ({counts.min():,} to {counts.max():,} per tumor)" if len(tumors) > 1 else ""
        lines.append(f"  {counts.sum():{width},} {words}{spread}")
    if tumors["truth_source"].isna().any():
        lines.append("Tumors without a matched normal get their somatic calls in the refresh.")
    return lines
