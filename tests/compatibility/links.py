"""Links to each page of the dashboard on the frozen workspace, with every parameter that a link can hold.

No value is its control's default, which Streamlit would take out of the address.
"""

from urllib.parse import parse_qs, urlsplit

from tests.support.pages import Page

#: Women with a KRAS mutation, as the address holds a cohort that is not saved.
UNSAVED = (
    "~eNpFi7EOgzAQQ38lupmFtRszG4wVQhE4bVRyVyVRhYTy7-Q6wGT72T7ISQw2zz_E5IXpYdrG0Mf"
    "zWi0t8paYqZKU8U0VPY-rdB7bqh3bAAUJu0ZhzOJ0Sw7BbqCpNOb-vcDQ3V9r7odupDKVExlkKrw"
)
LINKS = [
    "/overview?about=Data issues",
    f"/cohort?cohort={UNSAVED}&charts=SITE, as recorded",
    "/cohort?cohort=Treated&show=SQL",
    "/survival?endpoint=Progression-free survival&gene=KRAS&and=Sex&bands=false&rates=3, 9&horizon=9",
    "/survival?split=Clinical field&field=Age&cut=A given value&at=60&landmark=2",
    "/survival?survival=Cox model&split=Expression&expressed=EGFR&adjust=Age&adjust=Sex&strata=false",
    "/survival?survival=Gene screen&least=3&entry=DAYS_TO_CONSENT&entry_unit=days",
    "/comparison?split=Saved cohorts&groups=Fields&groups=Treatments&overlap=a group of their own&rows=Sex",
    "/comparison?split=Predicted benefit&model=naive&compare=Mutations&fewest=2&within=true",
    "/comparison?split=A study's own attribute&attribute=SMOKING_STATUS&compare=Mutations"
    "&group=Current&against=Former",
    "/genomics?genes=KRAS&genes=TP53&tracks=Sex&by_track=true",
    "/genomics?genomics=Co-occurrence&within=true",
    "/genomics?genomics=Protein&gene=KRAS",
    "/patient?patient=trial:T02",
    "/sql?table=patients&query=select 1",
    "/models?model=tree&model_view=History",
    "/estimator?model=naive",
    "/rules?rules=tissue&rules_view=Prior and validation",
    "/tumors?held_out=Cross-validation&group_by=center",
    "/tumors?tumors=Calls&tumor=V11 (exomes)",
]


def ignored_parameters(link):
    """Those that no control of the page has, or whose value it refused."""
    path, parameters = urlsplit(link).path.strip("/"), parse_qs(urlsplit(link).query)
    app = Page(path, **parameters).app
    kept = {name: [value] if isinstance(value, str) else value for name, value in app.query_params.items()}
    return [
        name for name, value in parameters.items() if name not in app.session_state or kept.get(name) != value
    ]
