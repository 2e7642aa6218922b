"""Prints the data dictionary from dbt's YAML files: `make docs`."""

from oncohort.orchestration.contracts.tables import mart_docs, model_table_docs


def _one_line(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def dictionary() -> str:
    tables = sorted([*mart_docs(), *model_table_docs()], key=lambda table: table["name"])
    lines = [
        "# Data dictionary",
        "",
        "Generated from the dbt project by `make docs`; the database has the same comments.",
        "`cohort_members` is described under [Cohorts](cohorts.md).",
        "",
        ", ".join(f"[{table['name']}](#{table['name']})" for table in tables),
    ]
    for table in tables:
        lines += ["", f"## {table['name']}", "", _one_line(table["description"]), ""]
        lines += ["| Column | Holds |", "|---|---|"]
        lines += [
            f"| `{column['name']}` | {_one_line(column['description'])} |" for column in table["columns"]
        ]
    return "\n".join(lines)


if __name__ == "__main__":
    print(dictionary())
