"""The rules of docs/architecture.md, checked on the parsed dbt project."""

import re
from functools import cache

import yaml

from headroom.settings import load_settings
from tests.support.builds import PROJECT, parse_project

LAYERS = [
    *("staging", "counts", "descriptive", "data_checks", "predictions"),
    *("scoring", "ceiling", "advice", "summary"),
]
RECORDS = "source.headroom.headroom.your_records"
MAX_MODEL_COUNT, MAX_DEPTH = 121, 36


def get_models():
    return {key: node for key, node in parse_project().nodes.items() if key.startswith("model.")}


def get_macros():
    return [macro for macro in parse_project().macros.values() if macro.package_name == "headroom"]


@cache
def list_parents(key):
    return [parent for parent in get_models()[key].depends_on.nodes if parent != RECORDS]


@cache
def compute_depth(key):
    return 1 + max(map(compute_depth, list_parents(key)), default=0)


@cache
def find_ancestors(key):
    return frozenset({key}).union(*map(find_ancestors, list_parents(key)))


def get_layer_index(node):
    if node.language == "python":
        return LAYERS.index("descriptive" if "shuffles" in node.tags else "predictions")
    return LAYERS.index(node.fqn[1])


def test_each_layer_reads_only_those_above_it():
    for key, node in get_models().items():
        for parent in list_parents(key):
            assert get_layer_index(get_models()[parent]) <= get_layer_index(node), (key, parent)


def test_only_staging_reads_the_records_or_their_raw_values():
    raw_keys = {key for key, node in get_models().items() if node.fqn[1:3] == ["staging", "raw"]}
    # The words of a text are no counts, so the fits and the checks read them where they are kept.
    raw_keys.remove("model.headroom.headroom_texts")
    assert raw_keys
    for node in get_models().values():
        if {RECORDS, *raw_keys} & set(node.depends_on.nodes):
            assert node.fqn[1] == "staging", node.name


def test_every_model_descends_from_the_settings():
    for key in get_models():
        assert "model.headroom.headroom_settings" in find_ancestors(key), key


def test_the_graph_stays_small():
    assert len(get_models()) <= MAX_MODEL_COUNT
    assert max(map(compute_depth, get_models())) <= MAX_DEPTH


def test_no_macro_hides_a_dependency_or_keeps_state():
    for macro in get_macros():
        code = re.sub(r"(?s){#.*?#}|'[^'\n]*'", "", macro.macro_sql)
        assert not re.search(r"graph\.(update|setdefault)", code), macro.name
        # A generic test is the node itself, so its refs are its own.
        if not macro.name.startswith("test_"):
            assert not re.search(r"(?<![\w.])(ref|source)\(", code), macro.name


def test_only_staging_and_bit_packing_query_at_compile_time():
    code_by_name = {macro.name: macro.macro_sql for macro in get_macros()}

    def has_query(code, visited=frozenset()):
        called = set(re.findall(r"headroom_\w+", code)) & code_by_name.keys() - visited
        return "run_query(" in code or any(
            has_query(code_by_name[name], visited | called) for name in called
        )

    bit_packing = frozenset({"headroom_get_bit_layout", "headroom_get_chain_plan"})
    for node in get_models().values():
        assert node.fqn[1] == "staging" or not has_query(node.raw_code, bit_packing), node.name


def test_every_invariant_runs():
    """dbt disables a test whose `ref` does not resolve, with only a warning."""
    enabled = {node.name for node in parse_project().nodes.values() if node.resource_type == "test"}
    assert enabled == {path.stem for path in (PROJECT / "tests/sql/invariants").glob("*.sql")}


def test_every_model_is_described():
    assert [node.name for node in get_models().values() if not node.description.strip()] == []


def test_every_var_is_a_described_setting():
    [defaults] = [m.macro_sql for m in get_macros() if m.name == "headroom_get_default_settings"]
    assert {*re.findall(r"'(\w+)':", defaults), "database"} == set(load_settings())
    manual = (PROJECT / "docs/settings.md").read_text("utf-8")
    assert [name for name in load_settings() if f"| `headroom_{name}` |" not in manual] == []


def test_each_macro_is_described_or_hidden():
    entries = yaml.safe_load((PROJECT / "macros/_macros.yml").read_text("utf-8"))["macros"]
    assert {entry["name"] for entry in entries} == {macro.name for macro in get_macros()}
    assert all(bool(macro.description) == macro.docs.show for macro in get_macros())


def test_each_costly_analysis_has_its_tag():
    tags = {node.name.removeprefix("headroom_"): node.tags for node in get_models().values()}
    assert tags["bin_outcome_counts"] == tags["subset_information"] == ["subsets"]
    assert tags["neighbour_pool"] == tags["neighbour_rates"] == ["neighbours"]
    assert tags["shuffle_sample"] == tags["shuffle_scores"] == ["shuffles"]


def test_the_exposure_lists_the_results_that_the_report_reads():
    report = PROJECT / "src/headroom/report"
    paths = [*report.rglob("*.html"), report / "page.py"]
    text = "".join(path.read_text("utf-8") for path in paths)
    queried = {f"headroom_{name}" for name in re.findall(r"\b(?:from|join) (\w+)", text)}
    public = {node.name for node in get_models().values() if node.access == "public"}
    exposure = parse_project().exposures["exposure.headroom.headroom_report"]
    assert {ref.name for ref in exposure.refs} == queried & public
