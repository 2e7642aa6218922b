"""The settings' prior genes, under the names that the study has for them."""

from dataclasses import dataclass
from pathlib import Path

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts import vocabulary
from oncohort.orchestration.formats.gene_lists import read_gene_list
from oncohort.orchestration.models.rules.dataset import ExpressionData
from oncohort.orchestration.models.rules.settings import RulesModel


@dataclass(frozen=True)
class Prior:
    expected: list[str]
    unwanted: list[str]
    weights: dict[str, float]
    truth: list[str]
    notes: list[str]


def read_prior(settings: RulesModel, data: ExpressionData, root: Path) -> Prior:
    """A gene that is typed must be measured. Of a file's, those that are not are left out and counted."""
    genes = _Genes(settings.study, data)
    notes: list[str] = []

    def side(typed: list[str], file: str | None, gene_set: str | None) -> list[str]:
        found = set(map(genes.require, typed))
        if file:
            if not (path := root / Path(file).expanduser()).is_file():
                raise OncohortError(f"its gene list {path} does not exist")
            listed = read_gene_list(path, gene_set)
            absent = [name for name in listed if not genes.find(name)]
            if absent == listed:
                raise OncohortError(
                    f"{settings.study} measures no gene of {file} ({some_of(listed)}).{genes.hint}"
                )
            if absent:
                share = f"{len(absent):,} of the {counted(len(listed), 'gene')}"
                notes.append(f"Not measured or constant: {share} in {file} ({some_of(absent)}).")
            found |= set(filter(None, map(genes.find, listed)))
        return sorted(found)

    return Prior(
        expected=side(settings.expected, settings.expected_file, settings.expected_set),
        unwanted=side(settings.unwanted, settings.unwanted_file, settings.unwanted_set),
        weights={genes.require(name): weight for name, weight in settings.weights.items()},
        truth=side(settings.truth, None, None),
        notes=notes,
    )


class _Genes:
    """Finds a gene in any letter case, and by a former symbol."""

    def __init__(self, study: str, data: ExpressionData) -> None:
        self._study, self._constant = study, {gene.upper() for gene in data.constant_genes}
        self._measured = {gene.upper(): gene for gene in data.values.columns.tolist()}
        self._renames = {
            row["old_symbol"].upper(): row["gene"].upper() for row in vocabulary.seed("gene_renames")
        }
        self.hint = (
            " Its probes are not mapped to genes: add it with --platform FILE." if data.is_of_probes else ""
        )

    def find(self, name: str) -> str | None:
        key = name.strip().upper()
        return self._measured.get(key) or self._measured.get(self._renames.get(key, ""))

    def require(self, name: str) -> str:
        if gene := self.find(name):
            return gene
        if name.strip().upper() in self._constant:
            raise OncohortError(f"{name} is constant in {self._study}, so no rule can use it")
        hint = self.hint or did_you_mean(name, self._measured.values())
        raise OncohortError(f"{self._study} does not measure the gene {name}.{hint}")
