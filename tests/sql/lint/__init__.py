"""For sqlfluff: a placeholder for each macro that expands to a query, so its callers parse."""

import re
from pathlib import Path

MACRO = re.compile(r"{% macro (\w+)\(.*?%}(.*?){%-? endmacro", re.DOTALL)
JINJA = re.compile(r"{%.*?%}|{#.*?#}|--.*?\n", re.DOTALL)
QUERY = re.compile(r"[\s(]*(select|with)\s|\s*{{ headroom_\w+\(.*select")

for path in (Path(__file__).resolve().parents[3] / "macros").rglob("*.sql"):
    for name, body in MACRO.findall(path.read_text()):
        if query := QUERY.match(JINJA.sub("", body)):
            is_bracketed = query[0].lstrip().startswith("(")
            text = "(select 1 as placeholder)" if is_bracketed else "select 1 as placeholder"
            globals()[name] = lambda *arguments, text=text, **options: text
