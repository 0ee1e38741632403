"""examples/montreal, built once on generated files that alternate between its two layouts."""

import json
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.stats import entropy
from sklearn.model_selection import StratifiedKFold, train_test_split

from tests.support.builds import PROJECT
from tests.support.processes import build_dbt_command, run_checked

ROWS_PER_YEAR = 150
CLASSES = ["damage only", "minor injury", "serious or fatal"]
YES, NO, BLANK = ("O", "Y", "Y"), ("N", "N", "N"), ("", "", None)
# A key is a column's name, and a list its values, each as (publisher's, chapter's, expected).
COLUMNS = {
    ("MS_ACCDN", "MONTH", "month"): [("01", "1", "1"), ("10", "10", "10")],
    ("HR_ACCDN", "HOUR", "time_of_day"): [("00:00:00-03:59:00",) * 3, BLANK],
    ("JR_SEMN_ACCDN", "WKDY_WKND", "day_of_week"): [("FDS", "WKND", "WKND")],
    ("GRAVITE", "SEVERITY", "severity"): [
        ("Mortel ou grave", "Fatal or serious", "serious or fatal"),
        ("Léger", "Minor", "minor injury"),
        ("Dommages matériels seulement", "Material damage only", "damage only"),
        (
            "Dommages matériels inférieurs au seuil de rapportage",
            "Material damage below the reporting threshold",
            "damage only",
        ),
    ],
    ("NB_VICTIMES_TOTAL", "NUM_VICTIMS", "victims"): [("0",) * 3, ("9",) * 3],
    ("NB_VEH_IMPLIQUES_ACCDN", "NUM_VEH", "vehicles_involved"): [("2", "2.0", "2")],
    ("REG_ADM", "REGION", "region"): [
        ("Montréal (06)",) * 3,
        (" Montréal (06)", "Montréal (06)", "Montréal (06)"),
        ("Montérégie (16)",) * 3,
    ],
    ("VITESSE_AUTOR", "SPD_LIM", "speed_limit"): [("<50",) * 3, (" 100", "100", "100"), BLANK],
    ("CD_GENRE_ACCDN", "ACCDN_TYPE", "type_of_collision"): [
        ("piéton", "pedestrian", "pedestrian"),
        ("objet fixe", "fixed object", "fixed object"),
    ],
    ("CD_ETAT_SURFC", "RD_COND", "road_surface"): [("20", "20.0", "20")],
    ("CD_ECLRM", "LIGHT", "lighting"): [("1", "1.0", "1"), ("0", "", None)],
    ("CD_ENVRN_ACCDN", "ZONE", "surroundings"): [("6", "6.0", "6")],
    ("CD_CATEG_ROUTE", "PUB_PRIV_RD", "road_category"): [("1", "1.0", "1")],
    ("CD_ASPCT_ROUTE", "ASPECT", "road_alignment"): [("Droit", "Straight", "Straight")],
    ("CD_LOCLN_ACCDN", "LONG_LOC", "location_along_road"): [("12", "12.0", "12")],
    ("CD_CONFG_ROUTE", "RD_CONFG", "road_configuration"): [("23", "23.0", "23")],
    ("CD_ZON_TRAVX_ROUTR", "RDWX", "roadworks"): [BLANK, YES],
    ("CD_COND_METEO", "WEATHER", "weather"): [("11", "11.0", "11")],
    ("IND_AUTO_CAMION_LEGER", "LT_TRK", "car_or_light_truck"): [YES],
    ("IND_VEH_LOURD", "HVY_VEH", "heavy_vehicle"): [NO],
    ("IND_MOTO_CYCLO", "MTRCYC", "motorcycle_or_moped"): [YES, NO],
    ("IND_VELO", "BICYC", "bicycle"): [YES, NO],
    ("IND_PIETON", "PED", "pedestrian"): [YES, NO],
}
NON_FEATURES = ["severity", "victims", "region", "roadworks", "pedestrian"]
FEATURES = [name for *_, name in COLUMNS if name not in NON_FEATURES]


def generate_year(year):
    """Return one year's rows in the publisher's layout, in the chapter's, and as expected."""
    rng = np.random.default_rng(year)
    # Shuffled, so that the order of the identifiers differs from the file's.
    ids = [(f"{year} _ {number}",) * 3 for number in rng.permutation(ROWS_PER_YEAR)]
    columns = {
        ("AN", "YEAR", "year"): [(str(year),) * 3] * ROWS_PER_YEAR,
        ("NO_SEQ_COLL", "ID", "collision_id"): ids,
    }
    for names, values in COLUMNS.items():
        columns[names] = [values[index] for index in rng.integers(len(values), size=ROWS_PER_YEAR)]
    return [
        pd.DataFrame({names[layout]: [row[layout] for row in columns[names]] for names in columns})
        for layout in range(3)
    ]


def write_publisher_file(table, path):
    tabbed = ("REG_ADM", "CD_LOCLN_ACCDN", "IND_VELO")
    lines = [",".join("\t\t\t" * (name in tabbed) + f'"{name}"' for name in table)]
    for row in table.to_numpy():
        lines.append(",".join(text if text.isdigit() or not text else f'"{text}"' for text in row))
    path.write_text("\n".join(lines) + "\n", "utf-8-sig")


@pytest.fixture(scope="module")
def data_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("montreal") / "the publisher's files"
    directory.mkdir()
    for year in range(2011, 2024):
        publisher_table, chapter_table, _ = generate_year(year)
        if year % 2:
            write_publisher_file(publisher_table, directory / f"Rapport_Accident_{year}.csv")
        else:
            suffix = "csv" if year % 4 else "csv.gz"
            chapter_table.to_csv(directory / f"saaq_{year}.{suffix}", index=False)
    return directory


@pytest.fixture(scope="module")
def expected():
    """The chapter's preparation of the generated rows."""
    rows = pd.concat([generate_year(year)[2] for year in range(2011, 2023)])
    rows = rows[rows.region == "Montréal (06)"]
    labels = rows.severity.map(CLASSES.index)
    rows, _ = train_test_split(rows, test_size=0.15, stratify=labels, random_state=42)
    rows = rows.dropna(subset=FEATURES, thresh=17).reset_index(drop=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    _, validation = next(folds.split(rows, rows.severity.map(CLASSES.index)))
    return rows.assign(
        is_validation=rows.index.isin(validation),
        cell=rows.groupby(FEATURES, dropna=False).ngroup(),
    )


@pytest.fixture(scope="module")
def connection(data_directory):
    ignored = shutil.ignore_patterns("data", "dbt_packages", "target", "*.duckdb", "package-lock.*")
    project = data_directory.with_name("project")
    shutil.copytree(PROJECT / "examples/montreal", project, ignore=ignored)
    # The symlink that `dbt deps` creates for a local package.
    [package] = yaml.safe_load((project / "packages.yml").read_bytes())["packages"]
    (project / "dbt_packages").mkdir()
    (project / "dbt_packages/headroom").symlink_to(PROJECT / "examples/montreal" / package["local"])
    variables = json.dumps({"montreal_folder": str(data_directory), "headroom_shuffles": 0})
    models = ["+headroom_data_statements", "+montreal.chapter"]
    run_checked(build_dbt_command("run", "--select", *models, "--vars", variables), project)
    with duckdb.connect(project / "montreal.duckdb", read_only=True) as connection:
        yield connection


def test_both_layouts_give_the_chapters_records_and_split(connection, expected):
    columns = ["collision_id", "severity", *FEATURES, "is_validation"]
    pd.testing.assert_frame_equal(
        connection.execute("from fitting_collisions order by collision_id").df(),
        expected[columns].sort_values("collision_id", ignore_index=True),
    )


def test_headroom_validates_on_the_chapters_fold(connection, expected):
    run = connection.execute(
        "select records, validation_records, len(features), flag "
        "from main_headroom_work.headroom_run"
    )
    assert run.fetchone() == (len(expected), expected.is_validation.sum(), 18, CLASSES[2])


def test_table_3_3_starts_with_the_bound_over_all_cells(connection, expected):
    counts = pd.crosstab(expected.cell, expected.severity)
    cell_count, bound = connection.execute("select cells, accuracy_bound from table_3_3").fetchone()
    assert cell_count == len(counts)
    assert bound == pytest.approx(counts.max(axis=1).sum() / len(expected), abs=1e-4)


def test_tables_3_5_and_3_6_score_validation_records_in_seen_cells(connection, expected):
    validation = expected[expected.is_validation]
    seen = validation[validation.cell.isin(expected.cell[~expected.is_validation])]
    baseline = connection.execute("select majority_class from table_3_5 where metric = 'accuracy'")
    assert baseline.fetchone()[0] == pytest.approx((seen.severity == CLASSES[0]).mean(), abs=1e-4)
    flagged = connection.execute("select flagged from table_3_6 where threshold = 0")
    assert flagged.fetchall() == [(len(seen),)]


def test_table_3_7_counts_the_neighbours_of_serious_collisions(connection, expected):
    values = expected[FEATURES].fillna("").to_numpy(str)
    distances = (values[expected.severity == CLASSES[2], None] != values).sum(axis=2)
    pair_counts = connection.execute("select pairs from table_3_7").fetchall()
    assert pair_counts == [((distances == distance).sum(),) for distance in range(1, 15)]


def test_the_entropy_is_over_cells_with_two_or_more_training_records(connection, expected):
    training = expected[~expected.is_validation]
    counts = pd.crosstab(training.cell, training.severity)
    counts = counts[counts.sum(axis=1) >= 2]
    bits = np.average(entropy(counts, base=2, axis=1), weights=counts.sum(axis=1))
    row = connection.execute("select records, bits from within_cell_entropy").fetchone()
    assert row == pytest.approx((counts.sum(axis=None), bits), abs=1e-4)


def test_summary_explains_how_its_lift_differs_from_table_3_7(connection):
    (statement,) = connection.execute(
        "select statement from main_headroom_work.headroom_data_statements "
        "where topic = 'neighbours'"
    ).fetchone()
    assert f'Each "{CLASSES[2]}" record counts equally' in statement
    assert "neighbour_rates counts each pair equally" in statement
