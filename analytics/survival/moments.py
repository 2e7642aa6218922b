"""A moment in each patient's history, such as the start of a line, at which a clock can start."""

import re
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.warehouse import has_table
from oncohort.analytics.text.wording import some_of
from oncohort.analytics.variables.reading import Reading, look_up
from oncohort.analytics.variables.variable import Variable

DAYS_PER_MONTH = 30.4375
FIRST_TREATMENT = "treatment"

#: Each name that a line or an event goes by, with its day. The kinds are in the order of a menu.
_NAMED_DAYS = """
    select study_id, patient_id, start_day, 1 as kind, 'treatment' as name from treatments
    union all
    select study_id, patient_id, start_day, 2, 'immunotherapy' from treatments where has_checkpoint_inhibitor
    union all
    select study_id, patient_id, start_day, 3, 'line ' || line from treatments where line is not null
    union all
    select study_id, patient_id, start_day, 4, replace(lower(event_type), '_', ' ') from timeline
    where event_type not in ('TREATMENT', 'IMMUNOTHERAPY') and start_day is not null
    union all
    select study_id, patient_id, start_day, 5, unnest(string_split(agents, ' + ')) from treatments
"""
# One with no day could be the first.
_FIRST_DAYS = f"""
    select position, if(count(start_day) = count(*), min(start_day), null)::double as day
    from persons inner join ({_NAMED_DAYS}) using (study_id, patient_id)
    where name = $1 group by position
"""
_TITLES = {FIRST_TREATMENT: "the first treatment", "immunotherapy": "the first checkpoint inhibitor"}


@dataclass(frozen=True)
class Moment(Variable):
    """The day of the first "treatment", "immunotherapy", "line 2", line with a drug, or event of a type."""

    name: str

    @property
    def key(self) -> str:
        return re.sub(r"^line(?=\d)", "line ", " ".join(self.name.lower().replace("_", " ").split()))

    def describe(self) -> str:
        is_line = self.key.startswith("line ")
        return _TITLES.get(self.key) or (f"the start of {self.key}" if is_line else self.key)

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        if not has_table(connection, "treatments"):
            raise OncohortError("This release is older than lines of treatment. Run `oncohort refresh`.")
        days = look_up(connection, records, _FIRST_DAYS, [self.key])["day"].astype(float)
        if days.isna().all() and self.key not in (names := moment_names(connection)):
            hint = did_you_mean(self.key, names) or (f" There are: {some_of(names, 15)}." if names else "")
            raise OncohortError(f"No treatment or timeline has a day for '{self.name}'.{hint}")
        return Reading(f"Day of {self.describe()}", days, "days", why_missing=f"No day of {self.describe()}")


def moment_names(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The names that `Moment` can take here."""
    if not has_table(connection, "treatments"):
        return []
    query = f"""
        select name from ({_NAMED_DAYS}) where start_day is not null
        group by name order by min(kind), count(*) desc, name"""
    return [name for (name,) in connection.execute(query).fetchall()]
