"""What goes with an export: what it holds, what was left out, and what can still identify."""

from collections.abc import Iterator
from textwrap import fill

from oncohort.analytics.exports import rows_to_csv
from oncohort.analytics.text.wording import counted
from oncohort.orchestration.contracts.tables import mart_docs
from oncohort.orchestration.sharing.export import OLDEST_AGE, Exported
from oncohort.orchestration.sharing.text import FEWEST_PATIENTS

STILL_IDENTIFYING = (
    "This is not anonymous data. Genomic data can still identify a person or their relatives, and anyone who "
    "has the source can match rows to it by their values. Share it only as the patients' consent and each "
    "study's licence allow."
)
#: Where the release's description of a column is not true of the export.
_NEW_DAYS = "Days from the patient's first day in treatments and timeline_endpoints."
_NEW_ID = "A random ID, the same in every table of this export."


def left_out(exported: Exported) -> Iterator[str]:
    yield "The patients' and samples' IDs. The new ones are random, and no key to them was kept."
    yield "Calendar dates. Days count from each patient's first day in treatments and timeline_endpoints."
    yield "The sources' own attributes, notes and timelines, and the cohort's name and filters."
    yield (
        f"Ages over {OLDEST_AGE}, of {counted(exported.n_ages_capped, 'person')}. "
        f"They are given as {OLDEST_AGE}, with age_bound >."
    )
    yield (
        f"Text that holds an ID or a date, and a source's own words for fewer than {FEWEST_PATIENTS} "
        f"patients: {counted(exported.n_texts_withheld, 'value')}, replaced by names that start 'withheld-'."
    )


def statement(exported: Exported) -> str:
    kind = "Simulated" if exported.is_simulated else "Curated"
    paragraphs = [
        f"{kind} data of {counted(exported.n_persons, 'person')}, "
        "exported by oncohort for research. Each person has one study's record, with all its samples.",
        f"{STILL_IDENTIFYING} Calls in it that are marked germline: {exported.n_germline_calls:,}.",
        "A gene with no counted call is wild type only if the sample is sequenced, has no panel or one that "
        "has the gene in panel_genes, and is not listed with the gene in unread_genes. Else it is unknown.",
    ]
    columns = [
        f"Of {table.name}: {', '.join(table.left_out)}."
        for table in exported.tables
        if table.left_out and table.name in exported.n_rows
    ]
    sections = {
        "Files": [
            *(f"{name}.csv: {counted(n, 'row')}" for name, n in exported.n_rows.items()),
            "dictionary.csv: what each column means",
        ],
        "Left out": [*left_out(exported), *columns, f"These tables: {', '.join(exported.tables_left_out)}."],
    }
    lists = (
        "\n".join([title, *(fill(line, 100, initial_indent="- ", subsequent_indent="  ") for line in lines)])
        for title, lines in sections.items()
    )
    return "\n\n".join([*(fill(text, 100) for text in paragraphs), *lists]) + "\n"


def dictionary(exported: Exported) -> str:
    meanings = {
        (table["name"], column["name"]): column["description"].strip()
        for table in mart_docs()
        for column in table["columns"]
    }
    rows = [
        (table.name, name, {"ids": _NEW_ID, "days": _NEW_DAYS}.get(kind) or meanings[table.name, name])
        for table in exported.tables
        if table.name in exported.n_rows
        for name, kind in table.kinds.items()
    ]
    return rows_to_csv([("table", "column", "description"), *rows])
