"""The published files that oncohort can download, and that it knows by checksum when it is given a copy."""

from dataclasses import dataclass

_GITHUB = "https://raw.githubusercontent.com"
_HOTSPOTS = (
    f"{_GITHUB}/cBioPortal/cancerhotspots/8c79cc62e85df53930a775191ca828cf27449152"
    "/webapp/src/main/resources/data"
)


@dataclass(frozen=True)
class PublishedFile:
    reference: str
    version: str
    licence: str
    credit: str
    url: str
    sha256: str
    #: The names that a copy of it, or of another version, has in a folder.
    pattern: str
    #: Where the address gives a zip file, the name of this file in it.
    member: str | None = None
    is_default: bool = True

    @property
    def name(self) -> str:
        """Of the download."""
        return self.url.replace("=", "/").rpartition("/")[2]

    @property
    def is_pinned(self) -> bool:
        """A file at a commit cannot change. Other publishers can write a version's file again."""
        return self.url.startswith(_GITHUB)


PUBLISHED_FILES = (
    PublishedFile(
        "hotspots",
        version="Cancer Hotspots v3",
        licence="ODbL 1.0",
        credit="cancerhotspots.org; Chang et al. 2016 and 2018",
        url=f"{_HOTSPOTS}/v3_multi_type_residue.txt",
        sha256="f4648b2702154093fc3b0cad85ff61b2e7d27cea59f6d4c2c33e2942304274a0",
        pattern="v*_multi_type_residue.txt",
    ),
    PublishedFile(
        "hotspots",
        version="Cancer Hotspots v2",
        licence="ODbL 1.0",
        credit="cancerhotspots.org; Chang et al. 2016 and 2018",
        url=f"{_HOTSPOTS}/v2_multi_type_residue.txt",
        sha256="b4eba67ff55ff48a90f6faf37e77ae00a9fa42e94711deb297cd1b6682632753",
        pattern="v*_multi_type_residue.txt",
        is_default=False,
    ),
    PublishedFile(
        "oncotree",
        version="OncoTree 2025-10-03",
        licence="CC BY 4.0",
        credit="Kundra et al. 2021",
        url=f"{_GITHUB}/cBioPortal/oncotree/b362db70f6472fb6349329d1ef6d8f3dcef7d083"
        "/trees/oncotree_2025_10_03.json",
        sha256="613c84ebecce7b47fb6800a94efecf8c7edbc25120401d898591d3b478c36231",
        pattern="oncotree*.json",
    ),
    PublishedFile(
        "gene_roles",
        version="IntOGen 2023-05-31",
        licence="CC0 1.0",
        credit="intogen.org; Martínez-Jiménez et al. 2020",
        url="https://www.intogen.org/download?file=IntOGen-Drivers-20230531.zip",
        sha256="8b8dd7e7cc3e6a8f55383fc1120e40571779821f00bc8d1b1434e71924fa22c3",
        pattern="*Compendium_Cancer_Genes.tsv",
        member="Compendium_Cancer_Genes.tsv",
    ),
    PublishedFile(
        "pathways",
        version="maftools c8ff328",
        licence="MIT",
        credit="Sanchez-Vega et al. 2018, as listed by maftools",
        url=f"{_GITHUB}/PoisonAlien/maftools/c8ff3283f7395e4a7d4fb56158e638b554d5ada0"
        "/inst/extdata/oncogenic_sig_patwhays.tsv",
        sha256="e543ea86bb5fb48e676bcca8374467f2a4c0c8657e82a3d9c5ca8d193e76cd57",
        pattern="oncogenic_sig_*.tsv",
    ),
    PublishedFile(
        "gene_sets",
        version="MSigDB hallmarks 7.5.1",
        licence="CC BY 4.0",
        credit="Broad Institute; Liberzon et al. 2015",
        url="https://data.broadinstitute.org/gsea-msigdb/msigdb/release/7.5.1/h.all.v7.5.1.symbols.gmt",
        sha256="de0fdee38af2611a284973f565df1a98bfa2385aecd7ba2ee3fe51208e753b40",
        pattern="*.gmt",
    ),
    PublishedFile(
        "domains",
        version="Pfam 37.0",
        licence="CC0 1.0",
        credit="Pfam; Mistry et al. 2021",
        url="https://ftp.ebi.ac.uk/pub/databases/Pfam/releases/Pfam37.0/proteomes/9606.tsv.gz",
        sha256="6f85ca120a29956108ee94b7633e1460ec8688e2ee7938a99691b3a06a4facce",
        pattern="*9606.tsv*",
    ),
    # UniProt answers a query with today's release only, so this is the copy that the R package g3viz keeps.
    PublishedFile(
        "domains",
        version="UniProt 2024-07-29",
        licence="CC BY 4.0",
        credit="The UniProt Consortium",
        url=f"{_GITHUB}/G3viz/g3viz/fa6d3d80edcbde11e489ae430405a0e5825a4136"
        "/prepare_data/uniprotkb_taxonomy_id_9606_AND_reviewed_2024_07_29.tsv.gz",
        sha256="42a8bb5e5c1a521759ef83b8ee60589af2fd5b0b28006b9e364c4bfdebaf8032",
        pattern="uniprot*.tsv*",
    ),
    PublishedFile(
        "signatures",
        version="COSMIC 3.4, GRCh38 exomes",
        licence="COSMIC's terms: free for academic use, not to be passed on",
        credit="COSMIC; Alexandrov et al. 2020",
        url=f"{_GITHUB}/AlexandrovLab/SigProfilerAssignment/308ea01dce1ba1136aac6f2246f535284b5234d8"
        "/SigProfilerAssignment/data/Reference_Signatures/GRCh38/COSMIC_v3.4_SBS_GRCh38_exome.txt",
        sha256="37470ce728020466b4a34f299f016bd937f5436a2e5736b3c6342536e3a92fe9",
        pattern="COSMIC_v*_SBS_*.txt",
    ),
)


def downloads_of(reference: str) -> list[PublishedFile]:
    return [file for file in PUBLISHED_FILES if file.reference == reference and file.is_default]


def known_file(checksum: str) -> PublishedFile | None:
    return next((file for file in PUBLISHED_FILES if file.sha256 == checksum), None)
