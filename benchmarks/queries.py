"""A pathway's status in the largest public cohort, beside one filter per gene."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.measure import Result, seconds
from oncohort.analytics.cohorts import Alterations, AnyOf, Filter, Gene
from oncohort.analytics.storage.warehouse import open_read_only

N_SAMPLES, N_PANELS, N_GENES, N_IN_PATHWAY, CALLS_PER_SAMPLE = 260_000, 100, 1000, 85, 12

# The pathway is as large as RTK-RAS. Half of the panels cover all of it, and a fifth of the samples lack
# copy number.
_MARTS = f"""
    create macro draw(n, what) as (hash(n, what) % 1000003) / 1000003;
    create table patient_records as
        select 'study' as study_id, 'P' || n as patient_id, patient_id || '-T' as sample_id,
            'PANEL' || n % {N_PANELS} as panel_id, true as is_sequenced
        from range({N_SAMPLES}) as numbers (n);
    create table gene_names as select 'G' || n as name, name as gene from range({N_GENES}) as numbers (n);
    create table gene_sets as
        select 'RTK-RAS' as gene_set, 'G' || 4 * n as gene from range({N_IN_PATHWAY}) as numbers (n);
    create table panel_genes as
        select 'study' as study_id, 'PANEL' || panel as panel_id, 'G' || n as gene
        from range({N_PANELS}) as panels (panel), range({N_GENES}) as genes (n)
        where n < 280 + panel + 7 * greatest(panel - 50, 0);
    create table unread_genes (study_id text, sample_id text, gene text, reason text);
    create table profiled_samples as
        select study_id, sample_id, unnest(['copy_number', 'fusion']) as kind, panel_id
        from patient_records where draw(sample_id, 1) < 0.8;
    create table mutations as
        select 'study' as study_id, 'P' || floor({N_SAMPLES} * draw(n, 2))::int || '-T' as sample_id,
            'G' || floor(280 * draw(n, 3) ^ 2)::int as gene, true as is_counted, draw(n, 4) < 0.3 as is_driver
        from range({N_SAMPLES * CALLS_PER_SAMPLE}) as numbers (n) order by gene, sample_id;
    create table copy_number as
        select distinct on (sample_id, gene) study_id, sample_id, gene, if(is_driver, -2, 2) as value
        from mutations semi join profiled_samples using (sample_id)
        where draw(sample_id || gene, 5) < 0.2 order by gene, sample_id;
    create table alterations as
        select * exclude (is_counted), 'mutation' as kind, 'missense' as variant_class, 'A1V' as description,
            null::text as partner
        from mutations
        union all by name
        select * exclude (value), if(value > 0, 'amplification', 'deletion') as kind, value < 0 as is_driver
        from copy_number
        order by gene, sample_id;
"""


def run(folder: Path) -> Iterator[Result]:
    with duckdb.connect(folder / "marts.duckdb") as connection:
        connection.execute(_MARTS)
    with open_read_only(folder / "marts.duckdb") as connection:

        def states(found: Filter) -> list[tuple[bool | None, int]]:
            query = f"select {found.condition()}, count(*) from patient_records group by 1 order by 1"
            return connection.execute(query).fetchall()

        genes = AnyOf(
            tuple(Gene(gene) for (gene,) in connection.execute("select gene from gene_sets").fetchall())
        )
        expected = []
        peer = seconds(lambda: expected.extend(states(genes)))
        assert states(Alterations("RTK-RAS: MUT")) == expected
        for query in ["RTK-RAS: MUT", "RTK-RAS: DRIVER"]:
            ours = seconds(partial(states, Alterations(query)), repeats=5)
            beside = f"`Gene` filters for its {N_IN_PATHWAY} genes, mutations alone: {peer:.1f} s"
            yield Result(f"Status of `{query}`, {N_SAMPLES:,} samples", ours, 1, beside)
