"""Where the dbt project is, and the names that it gives to what it publishes."""

from pathlib import Path

# A wheel bundles the project; an editable install uses the checkout.
_BUNDLED_DIRECTORY = Path(__file__).parent / "dbt_project"
PROJECT_DIRECTORY = (
    _BUNDLED_DIRECTORY if _BUNDLED_DIRECTORY.is_dir() else Path(__file__).resolve().parents[2]
)
# Ends the comment of everything that Headroom may replace.
SIGNATURE = "Made by Headroom."
HISTORY = "main_headroom_store.history"
# Older shells must be able to open the results.
STORAGE_VERSION = "v1.4.0"
# The temporary database of the models that hold raw values. dbt_project.yml lists them.
RAW_INPUT_DATABASE = "headroom_raw_input"
# The environment variable by which the worker tells the plugin which interface started the build.
INTERFACE_VARIABLE = "HEADROOM_INTERFACE"


def get_result_schema(analysis_name: object) -> str:
    """Return the schema in which a stand-alone build publishes."""
    return "main" if analysis_name is None else f"main_headroom_{str(analysis_name).lower()}"


def get_store_schema(schema: str) -> str:
    """Return the schema of the tables behind the views and macros of the results in `schema`."""
    return "main_headroom_store" if schema == "main" else f"{schema}_store"
