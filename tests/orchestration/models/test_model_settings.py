import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.models.patient.features import FEATURES
from oncohort.analytics.models.patient.specs import FEATURE_NAMES, ModelSpec
from oncohort.orchestration.settings.file import load_settings

OWN = '[models.own]\nkind = "tan"\noutcome = "OS_12_months"\n'


def read(workspace, text):
    workspace.settings_file.write_text(f"format_version = 1\n{text}")
    return load_settings(workspace)


def test_a_table_changes_a_built_in_model(workspace):
    default = read(workspace, "")
    changed = read(workspace, "[models.tan_evidence]\npin = 2\n[models.nb_evidence]\nenabled = false")
    assert changed.models["tan_evidence"].definition() == default.models["tan_evidence"].definition()
    assert set(default.enabled_models) - set(changed.enabled_models) == {"nb_evidence"}


def test_an_own_model_that_was_named_ici_survival_takes_nothing_from_the_built_in_one(workspace):
    text = OWN + 'features = ["age"]'
    named = read(workspace, text.replace("own", "ici_survival")).models["ici_survival"]
    assert named.definition() == read(workspace, text).models["own"].definition()


def test_a_cox_model_names_an_endpoint_with_or_without_a_time(workspace):
    cox = '[models.own]\nkind = "cox"\nfeatures = ["age"]\noutcome = '
    assert read(workspace, cox + '"PFS"').models["own"].outcome == "pfs_12_months"
    assert read(workspace, cox + '"os_60_months"').models["own"].horizon == 60
    with pytest.raises(OncohortError, match="is an endpoint"):
        read(workspace, cox + '"durable_benefit"')


def test_names_are_read_as_columns_are_and_defaults_agree_with_the_spec(workspace):
    text = 'cancer_type = "SKCM"\nfeatures = ["Age", "TMB", "PD-L1", "BRAF", "attribute:ldh level"]'
    own = read(workspace, OWN + text).models["own"]
    assert (own.outcome, own.cancer_type) == ("os_12_months", "melanoma")
    assert own.features == ["age_years", "tmb_per_mb", "pdl1_percent", "BRAF", "attribute:LDH_LEVEL"]
    assert own.spec() == ModelSpec(**own.definition())
    assert set(FEATURES) == set(FEATURE_NAMES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWN, "needs `features`"),
        (OWN + 'features = ["histolgy"]', "at models.own.features.0: .* Did you mean 'histology'"),
        (OWN + 'featurs = ["sex"]', "Did you mean 'features'"),
        (OWN + 'features = ["durable_benefit"]', "is not a feature"),
        ('[models.own]\nkind = "forest"', "Its `kind` should be one of"),
        ('[models."../up"]\nkind = "tan"', "cannot name a model"),
        ('[models.ici_benefit]\noutcome = "durable_benfit"', "Did you mean 'durable_benefit'"),
        ('[models.ici_benefit]\nroot = "STK11"', "is for a model of kind tan"),
        ("[models.ici_benefit]\npriors = { ecog = [0, 0] }", "above 0"),
        ('[models.tan_evidence]\nrequired_edges = [["KRAS", "TP35"]]', "Did you mean 'TP53'"),
        ('[models.tan_evidence]\nrequired_edges = [["KRAS", "KRAS"]]', "form a cycle"),
        (
            '[models.tan_evidence]\nrequired_edges = [["KRAS", "ALK"]]\nforbidden_edges = [["ALK", "KRAS"]]',
            "both required and forbidden",
        ),
    ],
)
def test_mistakes_are_named(workspace, text, cause):
    with pytest.raises(OncohortError, match=cause):
        read(workspace, text)
