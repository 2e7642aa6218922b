"""Each asset's data version, from its method, its settings and the versions of what it reads."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

import dagster as dg

from oncohort.analytics.storage.releases import DataVersion
from oncohort.orchestration.analyses.inputs import fingerprint_of
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.runtime.files import fingerprint

#: The first parts of assets' keys.
SOURCES, LANDING, SETTINGS, MODELS, ANALYSES = "sources", "landing", "settings", "models", "analyses"
COHORT_MEMBERS, RELEASE = dg.AssetKey("cohort_members"), dg.AssetKey("release")
#: In an asset's metadata: a study's rows depend on no other study's.
BY_STUDY = "is_built_by_study"
#: In a version's `inputs`, the key of what all studies depend on.
SHARED = "*"


def data_versions(
    specs: Mapping[dg.AssetKey, dg.AssetSpec], inputs: Inputs
) -> dict[dg.AssetKey, DataVersion]:
    """Upstream first."""
    reads = {key: sorted(dep.asset_key for dep in spec.deps) for key, spec in specs.items()}
    versions: dict[dg.AssetKey, DataVersion] = {}
    for key in TopologicalSorter(reads).static_order():
        # A landed table is known by its content, so that an edit leaves the study's other tables alone.
        upstream = [versions[read] for read in reads[key] if read.path[0] != SOURCES]
        parts = [*(version.inputs for version in upstream), _own_inputs(specs[key], inputs)]
        if specs[key].metadata.get(BY_STUDY):
            studies = sorted({study_id for part in parts for study_id in part} - {SHARED})
            made_from = {
                study_id: fingerprint([(part.get(study_id), part.get(SHARED)) for part in parts])
                for study_id in studies
            }
        else:
            made_from = {SHARED: fingerprint(parts)}
        method = fingerprint(specs[key].code_version, [version.method for version in upstream])
        versions[key] = DataVersion(method=method, inputs=made_from)
    return versions


def upstream_of(
    keys: Iterable[dg.AssetKey], reads: Mapping[dg.AssetKey, list[dg.AssetKey]]
) -> set[dg.AssetKey]:
    """All that these assets read, directly or not."""
    found: set[dg.AssetKey] = set()
    while keys := {read for key in keys for read in reads.get(key, [])} - found:
        found |= keys
    return found


def outdated_studies(built: DataVersion | None, wanted: DataVersion) -> list[str] | None:
    """The studies that changed, came or went; None if the whole asset must be built."""
    if built is None or built.method != wanted.method or SHARED in wanted.inputs:
        return None
    return sorted({study_id for study_id, _ in built.inputs.items() ^ wanted.inputs.items()})


def while_rebuilding(built: DataVersion | None, wanted: DataVersion) -> DataVersion:
    """The version of an output that is about to be overwritten, in case the step is killed halfway."""
    studies = outdated_studies(built, wanted)
    if studies is None:
        return DataVersion(method="", inputs={})
    return DataVersion(method=wanted.method, inputs=wanted.inputs | dict.fromkeys(studies, ""))


def _own_inputs(spec: dg.AssetSpec, inputs: Inputs) -> dict[str, str]:
    """What an asset is made from, apart from other assets."""
    group, name = spec.key.path[0], spec.key.path[-1]
    if group == SOURCES:
        landed = inputs.landings.get(spec.metadata["study_id"])
        return {SHARED: landed.folder.name} if landed else {}
    if group == LANDING:
        return {
            study: landed.tables[name] for study, landed in inputs.landings.items() if name in landed.tables
        }
    if group == SETTINGS:
        rows = defaultdict(list)
        for row in inputs.settings_rows[name]:
            rows[row.get("study_id", SHARED)].append(row)
        return {study_id: fingerprint(its_rows) for study_id, its_rows in rows.items()}
    if group == MODELS:
        return {SHARED: inputs.model_fingerprints[name]}
    if group == ANALYSES:
        return {SHARED: fingerprint_of(inputs.analyses[name]) if name in inputs.analyses else ""}
    if spec.group_name == ANALYSES:
        return {SHARED: fingerprint(list(map(fingerprint_of, inputs.analyses.values())))}
    return {
        COHORT_MEMBERS: {SHARED: inputs.cohorts_fingerprint},
        RELEASE: {SHARED: inputs.fingerprint},
    }.get(spec.key, {})
