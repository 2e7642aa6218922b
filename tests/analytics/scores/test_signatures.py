"""Mutational signatures."""

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.stats.signature_fit import fit_signatures
from oncohort.analytics.variables import BySignature
from tests.analytics.marts import marts, study
from tests.support.references import CONTEXTS, SKETCHED_SIGNATURES

SMOKED = [context for context in CONTEXTS if "[C>A]" in context]


def calls(sample, contexts, start=0, **columns):
    defaults = {"is_called": True, "is_repeat": False, "is_germline": False, "gene": "TTN"}
    place = {"chromosome": "1", "start_position": start + np.arange(len(contexts)), "protein_change": ""}
    change = {"reference_allele": "C", "alternate_allele": "A", "trinucleotide_change": contexts}
    return pd.DataFrame({"study_id": "s", "sample_id": sample} | defaults | place | change | columns)


@pytest.fixture(scope="module")
def everyone():
    connection = marts(study("s", range(1, 7), is_sequenced=[True] * 5 + [False]))
    rows = [
        calls("s-0", CONTEXTS + SMOKED * 18),
        calls("s-1", CONTEXTS),
        calls("s-1", CONTEXTS, gene="A_NEIGHBOUR"),
        calls("s-1", SMOKED * 5, 1000, is_germline=True),
        calls("s-1", SMOKED * 5, 2000, is_called=False),
        calls("s-2", SMOKED),
        calls("s-3", CONTEXTS + [None] * 96),
        calls("s-4", ["A[T>G]A"] * 60),
    ]
    connection.register("calls", pd.concat(rows))
    connection.register("sketched", SKETCHED_SIGNATURES.melt(ignore_index=False).reset_index())
    connection.execute("""
        create or replace table mutations as from calls;
        create table mutational_signatures (context, signature, probability) as from sketched;
        create or replace table reference_versions (reference, version) as values ('signatures', 'sketched');
    """)
    return Exploration(connection)


def test_a_noisy_mix_is_recovered_with_no_other_signature():
    random = np.random.default_rng(0)
    signatures, truth = random.dirichlet(np.full(96, 0.3), 60).T, np.zeros(60)
    truth[[3, 20, 41]] = 0.45, 0.3, 0.25
    counts = random.multinomial(1000, signatures @ truth).astype(float)
    shares, cosine = fit_signatures(counts, signatures, list(map(str, range(60))))
    assert np.flatnonzero(shares).tolist() == [3, 20, 41]
    assert shares == pytest.approx(truth, abs=0.08) and cosine > 0.95


def test_only_samples_with_enough_somatic_calls_in_context_are_fitted(everyone):
    result = everyone.mutational_signatures()
    assert result.exclusions == {
        "Fewer than 50 substitutions": 1,
        "Substitutions lack their sequence context": 1,
        "Not sequenced": 1,
    }
    smoked = result.table.query("signature == 'SBS4'").set_index("sample_id")
    assert smoked["n_calls"].to_dict() == {"s-0": 384, "s-1": 96, "s-4": 60}
    assert smoked["n_attributed"].tolist() == pytest.approx([288, 0, 0], abs=1e-6)
    assert "fit poorly in 1 of 3 samples" in " ".join(result.warnings)
    assert "median cosine similarity 1.00" in result.chart.to_json()


def test_a_signature_is_a_variable_and_a_filter(everyone):
    names = ["signature:sbs4", "signature_count:tobacco", "signature:SBS4 + SBS5", "signature:fit"]
    assert everyone.frame(names).table.loc["s-0", names].tolist() == pytest.approx([0.75, 288, 1, 1])
    assert len(everyone.where("signature:SBS4 > 0.5")) == 1
    assert len(everyone.where("signature:SBS4 <= 0.5", "signature:fit >= 0.8")) == 1
    assert len(everyone.where(BySignature("SBS4", min_calls=10) > 0.5)) == 2
    assert set(everyone.mutational_signatures(["SBS1", "SBS5"]).table["signature"]) == {"SBS5"}
    with pytest.raises(OncohortError, match="named as in score:hypoxia"):
        everyone.frame(["signature:hypoxia"])
