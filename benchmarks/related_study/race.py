"""Related tables of Formula 1 races: python -m benchmarks.related_study.race DIRECTORY

DIRECTORY holds race_entries, race_results and race_circuits as Parquet, from the Ergast database.
An entry has `date`, `driver_id`, `team_id`, `circuit_id` and `y`, a finish in the first six.
"""

import sys
from pathlib import Path

from tests.support.builds import build

if __name__ == "__main__":
    directory = Path(sys.argv[1])
    results = {"records": directory / "race_results.parquet", "time": "date"}
    related = {
        "driver": results | {"key": "driver_id"},
        "team": results | {"key": "team_id"},
        "circuits": {"records": directory / "race_circuits.parquet", "key": "circuit_id"},
    }
    records = directory / "race_entries.parquet"
    built = build(records, "+headroom_options", outcome="y", time="date", related=related)
    query = """
        select name, from_score, gain_low, gain, gain_high, value as fitted_score
        from headroom_options
        join headroom_fits on name = candidate_name
        join headroom_scores using (fit_id, metric)
        where metric = 'roc_auc' and is_overall
    """
    print(built.sql(query).round(3))
