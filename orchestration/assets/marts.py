"""dbt's seeds and models as assets, and its data tests as their checks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from oncohort.orchestration.assets.data_versions import BY_STUDY, outdated_studies, upstream_of
from oncohort.orchestration.assets.graph import Graph, GraphResource
from oncohort.orchestration.assets.models import SOMATIC_SCORES
from oncohort.orchestration.curation.dbt import engine_versions
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.runtime.files import fingerprint

#: A seed, model, test or source in dbt's manifest.
Node = dict[str, Any]


def dbt_assets(manifest: dict[str, Any], somatic_inputs: Iterable[str]) -> dg.AssetsDefinition:
    """One step, which Dagster runs again after the somatic model for what depends on its scores."""
    nodes: dict[str, Node] = manifest["nodes"] | manifest["sources"]
    keys = {name: _key(node) for name, node in nodes.items() if node["resource_type"] != "test"}
    tables = {keys[name]: nodes[name] for name in keys if name not in manifest["sources"]}
    relations = {key: nodes[name]["relation_name"] for name, key in keys.items()}
    tests = defaultdict(list)
    for node in nodes.values():
        if node["resource_type"] == "test":
            tests[keys[node.get("attached_node") or node["depends_on"]["nodes"][0]]].append(node)
    macros = [
        macro["macro_sql"] for macro in manifest["macros"].values() if macro["package_name"] == "oncohort"
    ]
    shared_code = fingerprint(sorted(macros), engine_versions())
    by_study = {keys[name] for name in _built_by_study(nodes)}
    reads = {
        key: [keys[name] for name in node["depends_on"].get("nodes", [])] for key, node in tables.items()
    }
    early = {*map(dg.AssetKey, somatic_inputs)}
    early |= upstream_of(early, reads)
    specs = [
        dg.AssetSpec(
            key,
            deps=reads[key],
            description=node["description"],
            group_name=_group(node, key in early),
            kinds={"dbt"},
            code_version=fingerprint(shared_code, [_code(each) for each in [node, *tests[key]]]),
            metadata={BY_STUDY: key in by_study},
            skippable=True,
        )
        for key, node in tables.items()
    ]
    checks = {
        test["name"]: dg.AssetCheckSpec(test["name"], asset=key) for key in tests for test in tests[key]
    }

    @dg.multi_asset(specs=specs, check_specs=list(checks.values()), can_subset=True)
    def dbt_build(context: dg.AssetExecutionContext, graph: GraphResource) -> Iterator[Any]:
        before = {key: graph.built_version(key) for key in context.selected_asset_keys}
        with graph.updating(context) as stale:
            outdated = {key: outdated_studies(before[key], graph.versions[key]) for key in stale}
            # A view shows new rows by itself.
            to_run = [
                key for key in stale if not (_is_view(tables[key]) and _has_same_method(graph, key, before))
            ]
            up_to_date = context.selected_asset_keys - set(stale)
            to_test = [
                check.name for check in context.selected_asset_check_keys if check.asset_key not in up_to_date
            ]
            partial = {
                key.path[-1]: {
                    "studies": studies,
                    "inputs": [relations[read] for read in _by_study_inputs(graph, key)],
                }
                for key in to_run
                if (studies := outdated[key])
            }
            if to_run:
                say(f"Curating with dbt: {len(to_run)} of {len(tables)} tables")
            names = [*(key.path[-1] for key in to_run), *to_test]
            graph.build.close()
            results = graph.dbt.build(names, partial) if names else []
            tested = [
                dg.AssetCheckResult(
                    passed=result.status == "pass",
                    asset_key=checks[result.node.name].asset_key,
                    check_name=result.node.name,
                    metadata={"n_failing_rows": result.failures or 0},
                )
                for result in results
                if result.node.name in checks and result.status != "skipped"
            ]
            yield from (check for check in tested if not check.passed)
            graph.dbt.raise_if_failed(results)
        yield from graph.results(context, stale)
        yield from tested

    return dbt_build


def _built_by_study(nodes: dict[str, Node]) -> set[str]:
    """The sources with a `study_id`, and the untagged models that read only those, seeds and lookups."""
    reads = {name: node.get("depends_on", {}).get("nodes", []) for name, node in nodes.items()}
    shared = {
        name for name, node in nodes.items() if node["resource_type"] == "seed" or "lookup" in node["tags"]
    }
    found = {
        name
        for name, node in nodes.items()
        if node["resource_type"] == "source" and "study_id" in node["columns"]
    }
    for name in TopologicalSorter(reads).static_order():
        own_inputs = set(reads[name]) - shared
        is_tagged = not {"across_studies", "lookup"}.isdisjoint(nodes[name]["tags"])
        if nodes[name]["resource_type"] == "model" and own_inputs and own_inputs <= found and not is_tagged:
            found.add(name)
    return found


def _key(node: Node) -> dg.AssetKey:
    if node["resource_type"] != "source":
        return dg.AssetKey(node["name"])
    return (
        SOMATIC_SCORES
        if node["source_name"] == "models"
        else dg.AssetKey([node["source_name"], node["name"]])
    )


def _group(node: Node, is_before_somatic_model: bool) -> str:
    """The layers, with the tumors' branch apart, so that no group feeds an earlier one."""
    if node["resource_type"] == "seed":
        return "vocabulary"
    if node["name"] == "stg_somatic_scores":
        return "somatic_models"
    layer = str(node["fqn"][1])
    return "tumor_branch" if layer == "intermediate" and is_before_somatic_model else layer


def _code(node: Node) -> list[Any]:
    return [node["checksum"], node["unrendered_config"], list(node["columns"]), node.get("test_metadata")]


def _is_view(node: Node) -> bool:
    return bool(node["config"]["materialized"] == "view")


def _has_same_method(graph: Graph, key: dg.AssetKey, before: dict[dg.AssetKey, Any]) -> bool:
    return before[key] is not None and before[key].method == graph.versions[key].method


def _by_study_inputs(graph: Graph, key: dg.AssetKey) -> list[dg.AssetKey]:
    return [
        dep.asset_key for dep in graph.specs[key].deps if graph.specs[dep.asset_key].metadata.get(BY_STUDY)
    ]
