"""An oncoprint's cells: each person's answer in each row, and the findings that are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from oncohort.analytics.cohorts.logic import literals
from oncohort.analytics.cohorts.oql.findings import finding_steps, with_steps
from oncohort.analytics.cohorts.oql.names import can_answer
from oncohort.analytics.cohorts.oql.status import GAPS, status_sql
from oncohort.analytics.cohorts.oql.terms import CLASSES
from oncohort.analytics.genomics.effects import EFFECT_NUMBER, EFFECTS
from oncohort.analytics.genomics.matrix import MutationMatrix
from oncohort.analytics.genomics.rows import Row
from oncohort.analytics.variables.reading import query_about

AMPLIFICATION, DELETION, FUSION = "Amplification", "Deep deletion", "Structural variant"
GAIN, SHALLOW_DELETION, HIGH, LOW = "Gain", "Shallow deletion", "High expression", "Low expression"
NO_GAP = -1

# A release of version 0.1.0 lacks these tables. Its genes can still be drawn, with no drivers.
_STAND_INS = {
    "gene_names": "select gene as name, gene from genes",
    "gene_sets": "select '' as gene_set, '' as gene where false",
    "alterations": f"""
        select study_id, sample_id, gene, 'mutation' as kind, false as is_driver,
            protein_change as description,
            ['nonsense', 'inframe', 'missense', 'other'][{EFFECT_NUMBER} + 1] as variant_class
        from mutations where is_counted
        union all by name
        select study_id, sample_id, unnest([gene_1, gene_2]) as gene, unnest([gene_2, gene_1]) as partner,
            'fusion' as kind, false as is_driver, concat_ws('::', gene_1, gene_2) as description
        from structural_variants
        """,
}
# The empty row gives `findings` the columns of the kinds that no row asks for.
_DRAWN = f"""
    with matches as (
        select *, if($1[track + 1], gene || ' ', '') as prefix
        from (
            from findings union all by name
            select '' as variant_class, '' as description, '' as partner, 0.0 as value where false
        )
        join persons using (study_id, sample_id)
        where is_match
    ),
    named as (
        select position, track, kind, coalesce(is_driver, false) as is_driver,
            case
                when variant_class in ({literals(CLASSES["TRUNC"])}) then 1
                when variant_class = 'inframe' then 2 when variant_class = 'missense' then 3 else 4
            end as effect,
            case kind
                when 'fusion' then '{FUSION}'
                when 'expression' then if(value > 0, '{HIGH}', '{LOW}')
                when 'copy_number' then case
                    when value > 1 then '{AMPLIFICATION}' when value > 0 then '{GAIN}'
                    when value < -1 then '{DELETION}' else '{SHALLOW_DELETION}'
                end
            end as alteration,
            case
                when kind = 'mutation' then prefix || description
                when kind != 'fusion' then nullif(trim(prefix), '')
                when description = gene || '-' || partner then gene || '::' || partner
                when description = partner || '-' || gene then partner || '::' || gene
                else description
            end as detail
        from matches
    )
    -- Of several mutations a driver is drawn, and else the one with the gravest effect.
    select position as "column", track,
        coalesce(alteration, $2[first(effect order by is_driver desc, effect)]) as alteration,
        string_agg(distinct detail, ', ' order by detail) as detail, bool_or(is_driver) as is_driver
    from named
    group by position, track, named.alteration
    order by all
    """


@dataclass(frozen=True, eq=False)
class Answers:
    """Persons by rows."""

    is_altered: NDArray[np.bool_]
    is_known: NDArray[np.bool_]
    has_driver: NDArray[np.bool_]
    is_partly_profiled: NDArray[np.bool_]
    #: A position in `GAPS`, or `NO_GAP`.
    gap: NDArray[np.int8]

    def is_counted(self, rows: Sequence[Row]) -> NDArray[np.bool_]:
        """Who is in a row's percentage.

        A person who was profiled in part can be known as altered but never as unaltered, so counting them
        would make the percentage too high.
        """
        is_whole = np.isin(self.gap, [NO_GAP, GAPS.index("unread")])
        is_partial = np.array([row.track.partial for row in rows], dtype=bool)
        return self.is_known & (is_whole | (self.is_partly_profiled & is_partial))


def read_answers(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, rows: Sequence[Row]
) -> Answers:
    shape = len(records), len(rows)
    columns = {
        "is_altered": np.zeros(shape, bool),
        "is_known": np.zeros(shape, bool),
        "has_driver": np.zeros(shape, bool),
        "is_partly_profiled": np.zeros(shape, bool),
        "gap": np.zeros(shape, np.int8),
    }
    if rows:
        query = f"""
            select position::integer as position, track::tinyint as track, has_driver, is_partly_profiled,
                is_altered is true as is_altered, status.is_altered is not null as is_known,
                coalesce(gap, {NO_GAP})::tinyint as gap
            from ({status_sql([row.track for row in rows], "persons", "position")}) as status
            """
        found = query_about(connection, records, _for_release(connection, query))
        for name, cells in columns.items():
            cells[found["position"], found["track"]] = found[name]
    return Answers(**columns)


def altered_matrix(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, rows: Sequence[Row]
) -> MutationMatrix:
    """A matrix with a column per row, which holds its alterations in place of a gene's mutations."""
    answers = read_answers(connection, records, rows)
    is_counted = answers.is_counted(rows)
    coverage, assay = np.unique(is_counted, axis=0, return_inverse=True)
    labels = pd.Index([row.track.label for row in rows], dtype="str")
    return MutationMatrix(labels, csc_array(answers.is_altered & is_counted, dtype=np.int32), assay, coverage)


def drawn_alterations(
    connection: duckdb.DuckDBPyConnection, columns: pd.DataFrame, rows: Sequence[Row]
) -> pd.DataFrame:
    """`column`, `gene` (the row's name), `alteration`, `detail` and `is_driver`."""
    if not rows:
        kinds = {"column": int, "gene": "str", "alteration": "str", "detail": "str", "is_driver": bool}
        return pd.DataFrame(columns=list(kinds)).astype(kinds)
    query = with_steps(finding_steps([row.track for row in rows]), f"from ({_DRAWN})")
    names_genes = [len(row.genes) > 1 for row in rows]
    found = query_about(connection, columns, _for_release(connection, query), [names_genes, EFFECTS])
    found.insert(
        1, "gene", found.pop("track").map(dict(enumerate(row.track.label for row in rows))).astype("str")
    )
    return found


def _for_release(connection: duckdb.DuckDBPyConnection, query: str) -> str:
    return query if can_answer(connection) else with_steps(_STAND_INS, f"from ({query})")
