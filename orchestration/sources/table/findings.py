"""Landing a table's findings, with which samples and genes were tested."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.orchestration.contracts.landing import Cell, Landing
from oncohort.orchestration.formats.findings.changes import Change, CopyNumber, Fusion, Mutation, Verdict
from oncohort.orchestration.formats.findings.entries import Entry, distinct
from oncohort.orchestration.formats.findings.file import read_findings
from oncohort.orchestration.formats.findings.genes import current_symbol
from oncohort.orchestration.settings.rules import EXOME, StudyRules
from oncohort.orchestration.sources.table.own_table import OwnTable
from oncohort.orchestration.sources.table.panels import (
    Panel,
    StatedPanel,
    land_panels,
    named_panels,
    panels_from,
)
from oncohort.orchestration.sources.table.sample_ids import SampleIds
from oncohort.orchestration.sources.table.settings import LISTED

#: By kind of change, its profile and the list of the samples that were tested for it.
_PROFILES = {
    Mutation: ("mutations", "sequenced"),
    CopyNumber: ("copy_number", "cna"),
    Fusion: ("structural_variants", "sv"),
}
_DOUBTS = {Verdict.UNREAD: "unread_finding", Verdict.NO_RESULT: "no_result"}


class TableFindings:
    """A file of findings, matched to a table's samples.

    Args:
        all_were_tested: Whether a sample that a list does not name was tested, with nothing found.
    """

    def __init__(
        self, file: Path, table: OwnTable, rules: StudyRules, panel: StatedPanel, all_were_tested: bool = True
    ) -> None:
        self._file, self._table, self._rules, self._panel = file, table, rules, panel
        self._own_panel_id = file.name.partition(".")[0].upper()
        ids = SampleIds(table, rules)
        self._findings = findings = read_findings(file, ids.is_known)
        self._samples_of = {name: ids.of(name) for name in findings.names}
        if not any(self._samples_of.values()):
            raise OncohortError(
                f"{file} names none of the table's samples or patients: it has {some_of(findings.names)}, "
                f"and the table {some_of(table.sample_ids)}."
            )
        #: Whether the file has a result, positive or negative, for all that was tested.
        self._is_complete = findings.is_matrix or (panel is None and bool(findings.tested_genes))
        self._all_were_tested = all_were_tested and not self._is_complete
        #: Each entry that is known to be of one sample, with that sample.
        self._entries = [
            (samples[0], entry)
            for entry in findings.entries
            if len(samples := self._samples_of[entry.name]) == 1
        ]

    def land(self, landing: Landing) -> None:
        for warning in self._findings.warnings:
            landing.report(warning.kind, warning.detail)
        tested, panels = self._tested_samples(landing), self._panels(landing)
        land_panels({sample_id: panels[sample_id] for sample_id in tested}, landing)
        self._report_genes_off_panel(panels, landing)
        # A kind of change counts as sought only if the file has one.
        kinds = {type(change) for _, _, change in self._changes()}
        landing.write_row("profiles", profile="findings", description=self._file.name)
        land_sought(kinds, tested, self._file.name, landing)
        land_changes(self._changes(), landing)
        doubts = self._doubts(tested, landing)
        landing.write_rows("unread_genes", ["sample_id", "gene", "reason"], doubts)
        if CopyNumber in kinds:
            landing.write_rows("copy_number", ["sample_id", "gene"], (doubt[:2] for doubt in doubts))

    def _changes(self) -> Iterator[tuple[str, Entry, Change]]:
        for sample_id, entry in self._entries:
            for change in () if isinstance(entry.reading, Verdict) else entry.reading:
                yield sample_id, entry, change

    def _tested_samples(self, landing: Landing) -> list[str]:
        def report(kind: str, what: str, examples: list[str], advice: str = "", remedy: Cell = None) -> None:
            if examples:
                detail = f"{what} ({len(examples):,}: {some_of(examples)}). {advice}"
                landing.report(kind, detail, remedy=remedy)

        file, samples_of = self._file.name, self._samples_of
        strangers = [name for name, samples in samples_of.items() if not samples]
        report("unknown_sample", f"IDs of {file} that the table lacks are left out", strangers)
        several = [name for name, samples in samples_of.items() if len(samples) > 1]
        what = (
            f"Patients with several samples are unknown in every gene, as {file} does not say which it means"
        )
        report("sample_not_matched", what, several, "Give the sample's ID there.")
        failed = {
            sample: entry for sample, entry in self._entries if not entry.gene and entry.reading in _DOUBTS
        }
        what = f"Samples whose row of {file} has no result or no readable gene are unknown in every gene"
        report("genes_not_read", what, [f"{sample} '{entry.text}'" for sample, entry in failed.items()])

        named = {sample for samples in samples_of.values() for sample in samples}
        absent = [sample for sample in self._table.sample_ids if sample not in named]
        withheld = {*failed, *(sample for name in several for sample in samples_of[name])}
        if self._all_were_tested and not strangers:
            what = f"Samples with no row in {file} count as tested, with nothing found"
            advice = "If they were not tested, say so with --sequenced in_file."
            report("samples_without_findings", what, absent, advice)
        else:
            advice = "They may be the IDs that the table lacks." if strangers else ""
            report(
                "samples_not_tested",
                f"Samples that {file} does not name are unknown in every gene",
                absent,
                advice,
            )
            withheld.update(absent)
        return [sample for sample in self._table.sample_ids if sample not in withheld]

    def _panels(self, landing: Landing) -> dict[str, Panel]:
        """By sample. A matrix says nothing of a gene that it lacks, whatever the panel."""
        findings, own_id, sample_ids = self._findings, self._own_panel_id, self._table.sample_ids
        if isinstance(self._panel, Path):
            stated = panels_from(self._panel, self._table, self._rules)
            current = {panel.panel_id: self._in_file(panel) for panel in set(stated.values())}
            return {sample_id: current[panel.panel_id] for sample_id, panel in stated.items()}
        if self._panel == EXOME:
            return dict.fromkeys(sample_ids, self._in_file(Panel(EXOME.upper(), None)))
        if self._panel == LISTED:
            return dict.fromkeys(sample_ids, Panel(own_id, tuple(findings.genes)))
        if not findings.tested_genes:
            detail = (
                f"{self._file.name} gives only what was found, and not which genes were tested. Give their "
                "list with --panel FILE, or --panel listed if they are the genes that it names."
            )
            landing.report("panel_not_stated", detail, remedy="--panel FILE")
        elif findings.is_matrix and len(set(names := named_panels(self._table, self._rules)) - {""}) > 1:
            return self._panels_shown_by_findings(names, landing)
        return dict.fromkeys(sample_ids, Panel(own_id, tuple(findings.tested_genes)))

    def _in_file(self, panel: Panel) -> Panel:
        if panel.genes is None:
            is_narrower = self._findings.is_matrix
            return Panel(self._own_panel_id, tuple(self._findings.genes)) if is_narrower else panel
        genes = set(map(current_symbol, panel.genes))
        if self._findings.is_matrix:
            genes &= set(self._findings.genes)
        return Panel(panel.panel_id, tuple(sorted(genes)))

    def _panels_shown_by_findings(self, names: list[str], landing: Landing) -> dict[str, Panel]:
        """A matrix of several panels often has a negative where a gene was not on the sample's."""
        name_of = {s: name or "NOT_STATED" for s, name in zip(self._table.sample_ids, names, strict=True)}
        genes: dict[str, set[str]] = defaultdict(set)
        for sample_id, entry, _ in self._changes():
            genes[name_of[sample_id]].add(entry.gene or "")
        panels = {name: Panel(name, tuple(sorted(genes[name]))) for name in sorted(set(name_of.values()))}
        detail = (
            f"The table names several panels ({some_of(panels)}), and a negative in {self._file.name} may "
            "stand for a gene off the panel. So a panel is taken to cover only the genes in which its "
            "samples have a finding, which overstates rare genes. Give --panel a folder of their gene lists."
        )
        landing.report("panel_not_stated", detail, remedy="--panel FOLDER")
        return {sample_id: panels[name] for sample_id, name in name_of.items()}

    def _report_genes_off_panel(self, panels: dict[str, Panel], landing: Landing) -> None:
        by_id = {panel.panel_id: panel for panel in panels.values()}
        genes_of = {panel_id: set(panel.genes) for panel_id, panel in by_id.items() if panel.genes}
        off_panel = distinct(
            entry.gene
            for sample_id, entry, change in self._changes()
            if (genes := genes_of.get(panels[sample_id].panel_id))
            and genes.isdisjoint(change if isinstance(change, Fusion) else [entry.gene])
        )
        if off_panel:
            detail = (
                f"{self._file.name} has findings in {counted(len(off_panel), 'gene')} not known to have been "
                f"tested ({some_of(off_panel)}). Check the spelling, or list them in --panel FILE."
            )
            landing.report("finding_outside_panel", detail)

    def _doubts(self, tested: list[str], landing: Landing) -> list[tuple[str, str, str]]:
        """Each sample and gene that is unknown, with the reason."""
        doubtful = [
            (sample, entry) for sample, entry in self._entries if entry.gene and entry.reading in _DOUBTS
        ]
        if self._is_complete and not self._findings.is_matrix:
            given = {
                (sample, entry.gene)
                for sample, entry in self._entries
                if entry.reading is not Verdict.RULED_OUT
            }
            doubtful += [
                (sample, Entry(sample, gene, "", Verdict.NO_RESULT))
                for sample in tested
                for gene in self._findings.tested_genes
                if (sample, gene) not in given
            ]
        if unread := [f"{e.gene} '{e.text[:40]}'" for _, e in doubtful if e.reading is Verdict.UNREAD]:
            detail = (
                f"Findings of {self._file.name} that cannot be classed leave their gene unknown "
                f"({len(unread):,}: {some_of(distinct(unread))}). Write each as a protein change, "
                "or in words such as amplification, loss or fusion."
            )
            landing.report("unread_finding", detail)
        if gaps := [entry.gene for _, entry in doubtful if entry.reading is Verdict.NO_RESULT]:
            detail = (
                f"A gene is unknown where {self._file.name} has no result for it "
                f"({len(gaps):,}: {some_of(distinct(gaps))})."
            )
            landing.report("no_result", detail, "note")
        return [
            (sample, entry.gene, _DOUBTS[entry.reading])
            for sample, entry in doubtful
            if entry.gene and isinstance(entry.reading, Verdict)
        ]


def land_sought(kinds: Collection[type], tested: list[str], description: str, landing: Landing) -> None:
    """That these kinds of change were sought in these samples."""
    for kind, (profile, list_id) in _PROFILES.items():
        if kind in kinds:
            landing.write_row("profiles", profile=profile, description=description)
            landing.write_sample_list(list_id, tested)


def land_changes(changes: Iterable[tuple[str, Entry, Change]], landing: Landing) -> None:
    """Each change comes with its sample and its entry."""
    mutations: list[tuple[Cell, ...]] = []
    copy_numbers, fusions = [], []
    for sample_id, entry, change in changes:
        if isinstance(change, Mutation):
            fraction = None if entry.allele_fraction is None else f"{entry.allele_fraction:g}"
            mutations.append((sample_id, entry.gene, fraction, *change))
        elif isinstance(change, CopyNumber):
            copy_numbers.append((sample_id, entry.gene, f"{change.value:g}"))
        else:
            fusions.append((sample_id, *change, entry.text))
    landing.write_rows("mutations", ["sample_id", "gene", "allele_fraction", *Mutation._fields], mutations)
    landing.write_rows("copy_number", ["sample_id", "gene", "value"], copy_numbers)
    # A fusion can be listed under each of its genes.
    once = {fusion[:3]: fusion for fusion in fusions}.values()
    landing.write_rows(
        "structural_variants", ["sample_id", *Fusion._fields, "description"], once, variant_class="Fusion"
    )
