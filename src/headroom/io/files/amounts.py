"""Load a file's numeric columns, approximately parsed, for the detection of total rows."""

import re
from collections.abc import Sequence

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.sql import quote_identifier

_MAX_COLUMNS = 8
_SAMPLE_ROWS, _MAX_SAMPLED_FROM_ROWS = 300, 100_000
_AMOUNT_PATTERN = re.compile(r"\D{0,5}\d[\d\s.,']*(e-?\d+)?\D{0,8}")


def load_amounts(
    relation: FileRelation, outcome_index: int | None, context: ReadContext
) -> tuple[Floats, Integers]:
    """Return a matrix of the first numeric columns, and a hash of each row's outcome, if any."""
    # Rows are sampled by hash: in a sorted file the first ones can all be blank, or whole numbers.
    prefix = f"select columns(*)::varchar from {relation.sql} limit {_MAX_SAMPLED_FROM_ROWS}"
    column_names = context.connection.sql(prefix).columns
    sample = context.connection.sql(f"""
        select list_value(*columns(*)) as cells from ({prefix})
        order by hash(cells) limit {_SAMPLE_ROWS}
    """).fetchall()
    texts = {
        name: [
            text for text in column if text and text.strip().lower() not in context.missing_markers
        ]
        for name, *column in zip(column_names, *(cells for (cells,) in sample), strict=True)
    }
    # The outcome comes first, since a total there distorts the results most.
    outcome = None if outcome_index is None else column_names[outcome_index]
    names = sorted(texts, key=lambda name: (name != outcome, not _is_amount_column(texts[name])))
    amounts = [_build_amount_sql(name, texts[name], relation) for name in names[:_MAX_COLUMNS]]
    fields = f"hash({quote_identifier(outcome) if outcome else 0}), {', '.join(amounts)}"
    query = f"select {fields} from {relation.sql}"
    classes, *columns = context.connection.sql(query).fetchnumpy().values()
    matrix = np.array(columns).T
    return np.where(np.isfinite(matrix), matrix, np.nan), np.asarray(classes)


def _is_amount_column(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(_AMOUNT_PATTERN.fullmatch(text)) for text in texts) > len(texts)


def _build_amount_sql(name: str, sample: Sequence[str], relation: FileRelation) -> str:
    """Return SQL that parses the column approximately, which suffices to compare sums."""
    text, sample_text = f"{quote_identifier(name)}::varchar", " ".join(sample) + " "
    point_count = len(re.findall(r"\.(?!\d{3}\D)\d", sample_text))
    comma_count = len(re.findall(r",(?!\d{3}\D)\d", sample_text))
    has_comma = comma_count > point_count or (relation.separator == ";" and not point_count)
    digits = f"regexp_replace({text}, '^\\pL+\\.|[^\\d({',' if has_comma else '.'}-]', '', 'g')"
    locale_cast = f"try_cast(translate({digits}, ',(', '.-') as double)"
    direct_cast = "null" if has_comma else f"try_cast({quote_identifier(name)} as double)"
    fallback = locale_cast if _is_amount_column(sample) else "null"
    return f"coalesce({direct_cast}, {fallback}, 'nan'::double)"
