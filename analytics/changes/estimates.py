"""How the models' predictions and the saved analyses' estimates differ."""

import duckdb
import pandas as pd

from oncohort.analytics.changes.sides import DECIMALS, SIDES, table_names

_PREDICTIONS = f"""
    with paired as (
        select coalesce(new.model, old.model) as model, old.version as before, new.version as after,
            abs(new.probability - old.probability) as shift,
            round(old.probability, {DECIMALS}) is distinct from round(new.probability, {DECIMALS}) as differs,
            old.is_predicted_positive != new.is_predicted_positive as has_crossed
        from earlier.predictions as old full join later.predictions as new
            on old.model = new.model and old.study_id = new.study_id and old.patient_id = new.patient_id
            and old.sample_id is not distinct from new.sample_id
    )
    select model, max(before) as version_before, max(after) as version_after,
        count(*) filter (before is null) as n_added,
        count(*) filter (after is null) as n_removed,
        count(*) filter (differs and before is not null and after is not null) as n_moved,
        median(shift) filter (differs) as median_shift,
        max(shift) filter (differs) as largest_shift,
        count(*) filter (has_crossed) as n_crossed
    from paired group by model
    having n_added + n_removed + n_moved + n_crossed > 0 or version_before != version_after
    order by model
"""
_FIGURES = ["estimate", "lower", "upper", "p_value", "n"]
_ANALYSES = """
    select analysis, coalesce(new.title, old.title) as title, new.error, new.warnings,
        coalesce(new.is_simulated, old.is_simulated, false) as is_simulated,
        old.n_persons as n_before, new.n_persons as n_after,
        case
            when new.analysis is null then 'removed'
            when new.error is not null then 'failed'
            when old.analysis is null then 'new'
            when old.definition != new.definition then 'edited'
            when old.n_persons is distinct from new.n_persons
                or analysis in (select analysis from paired_estimates where state != 'same') then 'moved'
            else 'same'
        end as state
    from earlier_saved_analyses as old full join later_saved_analyses as new using (analysis)
    order by lower(analysis)
"""


def compare_predictions(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """A row per model whose version or predictions differ."""
    return connection.execute(_PREDICTIONS).df()


def compare_analyses(connection: duckdb.DuckDBPyConnection) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row per saved analysis and one per estimate, each with its `state`. Both are empty if neither
    release has the tables, which version 0.1.0 did not publish."""
    having = [side for side in SIDES if "analysis_results" in table_names(connection, side)]
    if not having:
        return pd.DataFrame(), pd.DataFrame()
    for side in SIDES:
        for table in ("saved_analyses", "analysis_results"):
            rows = f"{side}.{table}" if side in having else f"{having[0]}.{table} limit 0"
            connection.execute(f"create temp view {side}_{table} as from {rows}")
    figures = (f"old.{name} as {name}_before, new.{name} as {name}_after" for name in _FIGURES)
    are_same = (
        f"(old.{name} is not distinct from new.{name} or abs(old.{name} / new.{name} - 1) < 1e-{DECIMALS})"
        for name in _FIGURES
    )
    connection.execute(
        f"""
        create temp table paired_estimates as
        select analysis, term, {", ".join(figures)},
            case
                when old.term is null then 'new' when new.term is null then 'removed'
                when {" and ".join(are_same)} then 'same' else 'moved'
            end as state
        from earlier_analysis_results as old full join later_analysis_results as new using (analysis, term)
        order by lower(analysis), new.position, old.position
        """
    )
    return connection.execute(_ANALYSES).df(), connection.execute("from paired_estimates").df()
