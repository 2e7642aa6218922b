import json

import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.orchestration.sources.references.reading import read_file
from tests.support.references import CONTEXTS, FILES


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return read_file(FILES[name][0], tmp_path / name).rows


def node(code, parent):
    return {"code": code, "name": code.title(), "parent": parent}


@pytest.mark.parametrize(
    "text",
    [
        'Gene Symbol,Role in Cancer\nTP53,"oncogene, TSG, fusion"\nKRAS,oncogene\nEML4,fusion\n',
        "Hugo Symbol\tGene Type\nTP53\tONCOGENE_AND_TSG\nKRAS\tONCOGENE\nEML4\tINSUFFICIENT_EVIDENCE\n",
        "Hugo Symbol\tIs Oncogene\tIs Tumor Suppressor Gene\nTP53\tYes\tYes\nKRAS\tYes\tNo\nEML4\tNo\tNo\n",
        "Our genes\n\ngene;role\ntp53;Both\nKras;OG\nEML4;\n",
    ],
    ids=["census", "oncokb", "flags", "typed"],
)
def test_roles_in_any_layout(tmp_path, text):
    assert read(tmp_path, "roles.tsv", text) == [
        ("TP53", "True", "True", "False"),
        ("KRAS", "True", "False", "False"),
    ]


@pytest.mark.parametrize("cell", ["1210", "1,210", "1.210", "1.21E+03", "1210.0"])
def test_a_length_in_any_format(tmp_path, cell):
    assert read(tmp_path, "uniprot.tsv", f"Entry\tLength\tGene\nP00533\t{cell}\tEGFR\n") == [
        ("P00533", "1210", "EGFR")
    ]


def test_oncotree_as_its_api_lists_it(tmp_path):
    listed = [node("LUAD", "LUNG"), node("TISSUE", None), node("LUNG", "TISSUE")]
    rows = read(tmp_path, "tree.json", json.dumps(listed))
    assert [row[:2] for row in rows] == [("LUAD", "LUNG"), ("LUNG", None)]


def test_signatures_with_the_context_in_two_columns_and_decimal_commas(tmp_path):
    lines = [f"{each[2:5]};{each[0]}{each[2]}{each[-1]};0,0104\n" for each in CONTEXTS]
    rows = read(tmp_path, "signatures.txt", "".join(["Type;SubType;FLAT\n", *lines]))
    assert rows == [("FLAT", context, "0.0104") for context in CONTEXTS]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("hotspots.txt", "10-14", "14-Oct", "line 3: '14-Oct' is no residue"),
        ("hotspots.txt", "\t7\n", "", "may be cut off"),
        ("hotspots.txt", "TTN", "2-Sep", "'2-Sep' is not a gene symbol"),
        ("hotspots.txt", "Residue", "Place", "no column named Residue"),
        ("tree.json", "}}}}", "", "is damaged, or not OncoTree's JSON"),
        ("tree.json", '"code": "LUAD"', '"code": "LUNG"', "has the code LUNG twice"),
        ("roles.tsv", "c\tAct", "c\tAc", "line 5: the role 'Ac' is not understood"),
        ("pathways.tsv", "NRF2\tCUL3", "\tCUL3", "CUL3 is in no set"),
        ("pathways.tsv", "NRF2\tKEAP1\nNRF2\tCUL3\n", "", "lists no gene sets"),
        (
            "ours.gmt",
            "STAT1\tCXCL9",
            "6772\t4283",
            "line 2: '6772' is not a gene symbol. Use the file of symbols",
        ),
        ("ours.gmt", "IFN", "Chromatin", "a second set is named Chromatin"),
        ("ours.gmt", "\t\tSTAT1\tCXCL9\n", "", "a name, a description, and then genes"),
        ("pfam.tsv", "\t9e-59\tCL0023\n", "", "line 2: this is no row of a Pfam"),
        ("uniprot.tsv", "189", "long", "is not the length of a protein"),
        (
            "signatures.txt",
            "T[T>G]T\t0.010417\t0\n",
            "",
            r"lacks 1 of the 96 substitutions, such as T\[T>G\]T",
        ),
        ("signatures.txt", "\t1\n", "\t0.5\n", "of FIRST sum to 0.500"),
        ("signatures.txt", "\t1\n", "\tnan\n", "is no probability"),
        ("signatures.txt", "A[C>A]A", "AC>CA", "is not one of the 96"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(tmp_path, name, old, new, cause):
    with pytest.raises(OncohortError, match=f"{name}.*{cause}"):
        read(tmp_path, name, FILES[name][1].replace(old, new))


@pytest.mark.parametrize(
    ("listed", "cause"),
    [([node("A", "B")], "lacks B, the parent of A"), ([node("A", "B"), node("B", "A")], "its own ancestor")],
)
def test_codes_that_are_no_tree_are_refused(tmp_path, listed, cause):
    with pytest.raises(OncohortError, match=cause):
        read(tmp_path, "tree.json", json.dumps(listed))
