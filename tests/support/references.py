"""Tiny reference files, in their publishers' layouts."""

import json
from itertools import product

import pandas as pd

CONTEXTS = [
    f"{before}[{change}]{after}"
    for before, change, after in product("ACGT", ["C>A", "C>G", "C>T", "T>A", "T>C", "T>G"], "ACGT")
]
_SKETCHES = {"SBS1": r".\[C>T\]G", "SBS2": r"T\[C>T\]", "SBS4": "C>A", "SBS5": ".", "SBS13": r"T\[C>G\]"}
#: COSMIC's may not be shipped. Each of these is even over the substitutions that its namesake is known for.
SKETCHED_SIGNATURES = pd.DataFrame(
    {name: pd.Index(CONTEXTS).str.contains(pattern) for name, pattern in _SKETCHES.items()}, CONTEXTS
).transform(lambda is_in: is_in / is_in.sum())
_LUAD = {"code": "LUAD", "name": "Lung Adenocarcinoma", "mainType": "Non-Small Cell Lung Cancer"}
_LUNG = {"code": "LUNG", "name": "Lung", "children": {"LUAD": _LUAD}}

#: By name, the file's reference and its text.
FILES = {
    "hotspots.txt": ("hotspots", "Hugo_Symbol\tResidue\tTumor_Count\nTTN\tA5\t12\nMLL3\t10-14\t7\n"),
    "tree.json": (
        "oncotree",
        json.dumps({"TISSUE": {"code": "TISSUE", "name": "Tissue", "children": {"LUNG": _LUNG}}}),
    ),
    "roles.tsv": (
        "gene_roles",
        "SYMBOL\tCOHORT\tROLE\nKEAP1\ta\tAct\nMUC16\ta\tLoF\nMUC16\tb\tLoF\nMUC16\tc\tAct\n"
        "TTN\ta\tAct\nTTN\tb\tLoF\n",
    ),
    "pathways.tsv": ("pathways", "Pathway\tGene\nNRF2\tKEAP1\nNRF2\tCUL3\n"),
    "ours.gmt": ("gene_sets", "CHROMATIN\tWriters, mostly\tMLL3\tEZH2\nIFN\t\tSTAT1\tCXCL9\n"),
    "theirs.gmt": ("gene_sets", "IFN\tna\tIFNG\n"),
    "pfam.tsv": (
        "domains",
        "#<seq id> <alignment start>\n"
        "P01116\t5\t164\t5\t165\tPF00071\tRas\tDomain\t1\t161\t162\t207.7\t9e-59\tCL0023\n",
    ),
    "uniprot.tsv": (
        "domains",
        "Entry\tLength\tGene Names (primary)\nP01116\t189\tKRAS\nO15263\t64\tA1; B1\n",
    ),
    "signatures.txt": (
        "signatures",
        "Type\tFLAT\tFIRST\n"
        + "".join(f"{context}\t{1 / 96:.6f}\t{int(at == 0)}\n" for at, context in enumerate(CONTEXTS)),
    ),
}


def write_references(folder):
    """The files, and the `references` of the settings that name them."""
    references = {}
    for name, (reference, text) in FILES.items():
        (folder / name).write_text(text)
        references.setdefault(reference, {"files": []})["files"].append(name)
    return references
