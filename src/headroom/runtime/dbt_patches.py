"""Every change that Headroom makes to dbt's internals. None of them changes a result.

They remove fixed costs, which are most of a small build. They apply only in the worker process of
the command and the Python call, never in a user's own dbt, and pyproject.toml bounds dbt to the
minor version that they are tested with.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import networkx as nx
import parsedatetime
from dbt.adapters.base import impl
from dbt.context import providers
from dbt.graph.queue import GraphQueue
from dbt_common.clients import agate_helper
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager import EventManager
from jinja2 import FileSystemBytecodeCache

FIT_NODE_ID = "model.headroom.headroom_fit_predictions"
_DEFAULT_FLAG_COUNT = len(impl.DEFAULT_BASE_BEHAVIOR_FLAGS)


@cache
def apply_patches() -> None:
    cache_result_types()
    cache_invocation_arguments()
    drop_debug_events()
    schedule_fits_first()


def reset_behavior_flags() -> None:
    """Each command appends to this list, and dbt walks the stack once for each entry."""
    del impl.DEFAULT_BASE_BEHAVIOR_FLAGS[_DEFAULT_FLAG_COUNT:]


def cache_result_types() -> None:
    """dbt builds three date parsers, at 5 ms each, for the result of every statement."""
    agate_helper.empty_table = cache(agate_helper.empty_table)
    parsedatetime.Constants = cache(parsedatetime.Constants)


def cache_invocation_arguments() -> None:
    """dbt converts the command's arguments to a dictionary twice for each model."""
    convert_arguments = providers.args_to_dict
    latest: list[Any] = [None, None]

    def convert_once(arguments: object) -> Any:
        if latest[0] is not arguments:
            latest[:] = arguments, convert_arguments(arguments)
        return latest[1]

    providers.args_to_dict = convert_once


def drop_debug_events() -> None:
    """dbt serializes about ten debug events for each model, even if no logger takes them."""
    fire_event = EventManager.fire_event

    def emit_unless_debug(
        self: Any, event: Any, level: Any = None, *args: Any, **options: Any
    ) -> None:
        if (level or event.level_tag()) != EventLevel.DEBUG:
            fire_event(self, event, level, *args, **options)

    EventManager.fire_event = emit_unless_debug


def schedule_fits_first() -> None:
    """Run the fits' ancestors before other models, so that those overlap the fits.

    dbt runs the graph breadth-first, which leaves nothing for a second thread during the fits.
    """
    get_depths = GraphQueue._get_scores

    def get_priorities(self: GraphQueue, graph: Any) -> dict[str, int]:
        urgent = {FIT_NODE_ID, *nx.ancestors(graph, FIT_NODE_ID)} if FIT_NODE_ID in graph else set()
        depths = get_depths(self, graph)
        return {node: depth - len(graph) * (node in urgent) for node, depth in depths.items()}

    GraphQueue._get_scores = get_priorities


def cache_templates(sources: Collection[str], directory: Path | None) -> None:
    """Compile each Jinja template in `sources` once, and keep its bytecode in `directory`.

    Other templates are not cached, since they can hold a user's settings.
    """
    compile_template = super(MacroFuzzEnvironment, MacroFuzzEnvironment).compile
    disk_cache = FileSystemBytecodeCache(str(directory)) if directory else None
    memory_cache: dict[str, CodeType] = {}

    def compile_cached(self: MacroFuzzEnvironment, source: Any, *args: Any, **options: Any) -> Any:
        if type(self) is not MacroFuzzEnvironment or args or options or source not in sources:
            return compile_template(self, source, *args, **options)
        if source not in memory_cache:
            bucket = disk_cache.get_bucket(self, source, None, source) if disk_cache else None
            memory_cache[source] = (bucket and bucket.code) or compile_template(self, source)
            if disk_cache and bucket and not bucket.code:
                bucket.code = memory_cache[source]
                disk_cache.set_bucket(bucket)
        return memory_cache[source]

    MacroFuzzEnvironment.compile = compile_cached
