name: headroom
version: "0.1.0"
config-version: 2
require-dbt-version: [">=1.12.0", "<1.13.0"]
profile: headroom_standalone

# Unit tests are found only on request, since a package's would run in its users' builds.
model-paths: [models, python_models, "{{ 'tests/sql/unit' if env_var('HEADROOM_UNIT_TESTS', '') else 'none' }}"]
macro-paths: [macros]
seed-paths: [seeds]
test-paths: [tests/sql/invariants]
# A package's overview page would replace the user's own.
docs-paths: [models, "{{ 'docs/site' if target.profile_name == 'headroom_standalone' else 'none' }}"]
asset-paths: [docs/site/assets]

flags:
  send_anonymous_usage_stats: false
  fail_fast: true
  # The invariants span many models; a partial build runs only those that it has all the inputs of.
  indirect_selection: cautious

# dbt would render a comment for each of several hundred queries.
query-comment: null

on-run-start: "{{ headroom.headroom_start_build() }}"
on-run-end: "{{ headroom.headroom_publish_if_complete(results) }}"

models:
  headroom:
    +materialized: headroom_table
    +schema: headroom_work
    # The lineage graph's colours. This first one is left for the Python models.
    +docs: {node_color: "#7b3fa6"}
    staging:
      +docs: {node_color: "#6b7785"}
      # These hold raw values of every column, identifiers included. A stand-alone build keeps them in a
      # temporary database that the plugin attaches, so that they never enter the results file.
      raw:
        +database: "{{ ('headroom_raw_input' if target.profile_name == 'headroom_standalone' else none) | as_native }}"
    counts:
      +docs: {node_color: "#3d7be0"}
    descriptive:
      +docs: {node_color: "#3f9b2f"}
      # For --select tag:..., and the benchmark times each tag.
      information:
        +tags: subsets
      neighbours:
        +tags: neighbours
      shuffles:
        +tags: shuffles
    data_checks:
      +docs: {node_color: "#7d8a1d"}
    predictions:
      +docs: {node_color: "#b04aa0"}
      +tags: estimators
    scoring:
      +docs: {node_color: "#1d8a8a"}
      +tags: estimators
    ceiling:
      +docs: {node_color: "#b8791a"}
    advice:
      +docs: {node_color: "#c2452d"}
    summary:
      +docs: {node_color: "#2f3b4a"}

seeds:
  headroom:
    +enabled: "{{ (target.profile_name == 'headroom_standalone') | as_bool }}"
    +schema: headroom_work
