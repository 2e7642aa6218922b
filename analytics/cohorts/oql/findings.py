"""SQL for the findings in a query's genes, each tested against what the query asks of its gene.

Its size grows with the query's text, and not with the genes of a gene set. A `rule` numbers a line's terms.
"""

from collections.abc import Sequence

from oncohort.analytics.cohorts.logic import bracketed
from oncohort.analytics.cohorts.oql.names import members_sql
from oncohort.analytics.cohorts.oql.terms import Term, Track

# `is_blank` marks a measurement that is missing. Without it, a null `is_match` is a call that cannot tell.
_FINDINGS = {
    "mutation": """\
select track, study_id, sample_id, gene, kind, {test} as is_match, false as is_blank,
    is_driver, variant_class, description
from alterations inner join members using (gene)
where kind = 'mutation' and rule in ({rules})
union all by name
select track, study_id, sample_id, gene, 'mutation' as kind, false as is_blank
from unread_genes inner join members using (gene)
where rule in ({rules})""",
    "copy_number": """\
select track, study_id, sample_id, gene, 'copy_number' as kind, if(value is null, null, {test}) as is_match,
    value is null as is_blank, is_driver, value
from (
    select copy_number.*, members.track, members.rule, coalesce(changes.is_driver, false) as is_driver
    from copy_number
    inner join members using (gene)
    left join (
        from alterations semi join members using (gene) where kind in ('amplification', 'deletion')
    ) as changes using (study_id, sample_id, gene)
)
where rule in ({rules})""",
    "fusion": """\
select track, study_id, sample_id, gene, kind, {test} as is_match, false as is_blank,
    is_driver, description, partner
from alterations inner join members using (gene)
where kind = 'fusion' and rule in ({rules})
union all by name
select track, study_id, sample_id, gene, 'fusion' as kind, false as is_blank
from unread_genes inner join members using (gene)
where reason in ('unread_finding', 'no_result') and rule in ({rules})""",
    "expression": """\
select track, study_id, sample_id, gene, 'expression' as kind, {test} as is_match,
    z_score is null as is_blank, false as is_driver, z_score as value
from (from patient_records semi join expression_scales using (study_id))
cross join members
left join (
    select study_id, sample_id, gene,
        (value - avg(value) over study) / nullif(stddev(value) over study, 0) as z_score
    from expression semi join members using (gene) semi join patient_records using (study_id, sample_id)
    window study as (partition by study_id, gene)
) using (study_id, sample_id, gene)
where rule in ({rules})""",
}


def rules_of(tracks: Sequence[Track]) -> list[tuple[Term, ...]]:
    return list(dict.fromkeys(line.terms for track in tracks for line in track.lines))


def finding_steps(tracks: Sequence[Track]) -> dict[str, str]:
    """The steps `members`, and `findings` with a row per `track` (from 0) and finding."""
    rules = {terms: rule for rule, terms in enumerate(rules_of(tracks))}
    lines = [(at, rules[line.terms], line) for at, track in enumerate(tracks) for line in track.lines]
    branches = []
    for kind, template in _FINDINGS.items():
        tests = {
            rule: " or ".join(f"({term.test()})" for term in terms if term.kind == kind)
            for terms, rule in rules.items()
        }
        if tests := {rule: test for rule, test in tests.items() if test}:
            test = f"case rule {' '.join(f'when {rule} then {test}' for rule, test in tests.items())} end"
            branches.append(template.format(test=test, rules=", ".join(map(str, tests))))
    return {"members": members_sql(lines), "findings": "\nunion all by name\n".join(branches)}


def with_steps(steps: dict[str, str], query: str) -> str:
    return "with " + ",\n".join(f"{name} as {bracketed(sql)}" for name, sql in steps.items()) + f"\n{query}"
