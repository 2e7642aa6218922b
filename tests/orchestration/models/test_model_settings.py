import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.models.patient.features import FEATURES
from oncohort.analytics.models.patient.specs import FEATURE_NAMES, ModelSpec
from oncohort.orchestration.curation.inputs import release_fingerprint
from oncohort.orchestration.models.train import models_of
from oncohort.orchestration.settings.file import load_settings

OWN = '[models.own]\nkind = "tan"\noutcome = "OS_12_months"\n'


def read(workspace, text):
    workspace.settings_file.write_text(f"format_version = 1\n{text}")
    return load_settings(workspace)


def test_a_table_changes_a_built_in_model_and_so_the_release(workspace):
    default = read(workspace, "")
    changed = read(workspace, "[models.tan_evidence]\npin = 2\n[models.nb_evidence]\nenabled = false")
    assert changed.models["tan_evidence"].definition() == default.models["tan_evidence"].definition()
    assert set(models_of("patient", default.models)) - set(models_of("patient", changed.models)) == {
        "nb_evidence"
    }
    assert release_fingerprint(workspace, changed, []) != release_fingerprint(workspace, default, [])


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
