"""Text and embedding columns: detection, fits, the ceiling, the data checks and privacy."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.support.builds import BuildError, build, build_tables
from tests.support.text_tables import FILLER, PRIVATE, make_notes, make_tickets

NO_FITS = {"estimators": [], "shuffles": 0}


@pytest.fixture(scope="module")
def unlabelled():
    """Test rows whose notes have a new word, and whose vectors move along no signal."""
    table, truth = make_tickets(200, 1)
    offset = np.resize([0.5, -0.5], 40)
    shifted = {"note": table.note + " reopened", "vector": [v + offset for v in table.vector]}
    return table.assign(**shifted).drop(columns="y"), truth


@pytest.fixture(scope="module")
def tickets(unlabelled, tmp_path_factory):
    unlabelled[0].to_parquet(path := tmp_path_factory.mktemp("text") / "test.parquet")
    return build(
        make_tickets(1200, 0)[0],
        outcome="y",
        candidates="letter",
        test_records=path,
        estimators="logistic_regression",
        shuffles=0,
    )


def test_text_short_strings_and_embeddings_are_features_and_addresses_are_not(tickets):
    kinds = dict(tickets["feature_information"][["feature", "kind"]].to_numpy())
    assert kinds == {"note": "text", "title": "category", "vector": "embedding"}
    [statement] = tickets["summary"].query("topic == 'text'").statement
    assert '"letter", "note", "title". ' in statement
    assert "a language model may do better" in statement
    assert "no pretrained model, and a language model may do better" in tickets.get_answer()
    assert not tickets["findings"].is_urgent.any()


def test_the_reference_model_learns_all_three_and_the_ceiling_holds_the_truth(tickets):
    ceiling = tickets["ceilings"].set_index("metric").loc["r_squared"]
    # Any two of the three features explain 0.4.
    assert 0.45 < ceiling.achieved < 0.6 < ceiling.ceiling_high
    assert ceiling.hindsight_bound == pytest.approx(1)


def test_a_text_candidate_is_priced_at_its_true_gain(tickets):
    options = tickets["options"].query("option == 'candidate_columns' and metric == 'r_squared'")
    assert options.gain.tolist() == pytest.approx([0.2], abs=0.04)


def test_unlabelled_rows_are_predicted_from_their_own_text(tickets, unlabelled):
    predictions = tickets["test_predictions"].sort_values("id").prediction
    assert np.corrcoef(predictions, unlabelled[1])[0, 1] > 0.92


def test_new_words_and_moved_vectors_are_a_shift(tickets):
    shift = tickets["feature_shift"].set_index("feature")
    assert shift.is_shifted.to_dict() == {"note": True, "vector": True, "title": False}
    # The best possible AUC for the vectors is 0.987.
    assert shift.shift_score[["note", "vector"]].min() > 0.95


def test_no_table_holds_free_text_or_an_embedding(tickets):
    first_numbers = ", ".join(map(str, make_tickets(1200, 0)[0].vector[0][:2]))
    assert PRIVATE.encode() not in tickets.database.read_bytes()
    with duckdb.connect(tickets.database, read_only=True) as connection:
        tables = connection.sql("select table_schema, table_name from information_schema.tables")
        for schema, table in tables.fetchall():
            has_secret = f"regexp_matches(t::varchar, '{PRIVATE}|furious|{first_numbers}')"
            assert not connection.sql(f'from {schema}."{table}" as t where {has_secret}').fetchall()
    assert tickets["cells"].features[0]["note"].startswith("text ")


def test_rows_of_a_cell_are_matched_on_the_other_features(tickets):
    records = tickets.database.with_name("records.parquet")
    titles = tickets.sql(f"select distinct title from rows_of_cell('{records}', 1)").title
    assert list(titles) == [tickets.sql("from cells where cell_id = 1").features[0]["title"]]


def test_a_selection_without_the_texts_that_it_reads_is_refused(tickets):
    with pytest.raises(BuildError, match=r"reads headroom_texts.*Add staging to --select"):
        build("records", "headroom_fit_predictions", outcome="y", database=tickets.database)


@pytest.fixture(scope="module")
def checked():
    rng = np.random.default_rng(0)
    is_flagged, rows = rng.random(400) < 0.3, np.arange(400)
    table = pd.DataFrame(
        {
            "leaky": make_notes(np.where(is_flagged & (rows % 4 > 0), "Refunded!", "!"), rng),
            # A word that is pure but covers little of its class is ordinary in text.
            "honest": make_notes(np.where(is_flagged & (rows % 4 == 0), "prize", ""), rng),
            "chinese": ["".join(rng.choice(list("服务很好产品太差物流快"), 8)) for _ in rows],
            "slug": [f"item-{row}-{rng.choice(FILLER)}" for row in rows],
            "contact": [f"Ann Lee <ann{row}@example.com>" for row in rows],
            "phone": [f"+1 555 010 {row:04} x{row}" for row in rows],
            "region": [f"north area {row % 8}" for row in rows],
            "y": is_flagged,
        }
    )
    return build_tables(table, "findings", outcome="y", text="slug", **NO_FITS)


def test_only_words_or_a_listed_column_are_read_as_text(checked):
    names = checked.sql("select name from headroom_columns where has_words").name
    assert set(names) == {"leaky", "honest", "chinese", "slug"}
    assert set(checked["findings"].query("kind == 'left_out'").feature) >= {"contact"}


def test_a_word_that_gives_away_a_class_is_a_leak(checked):
    [leak] = checked["findings"].query("kind == 'leak'").itertuples()
    assert (leak.feature, leak.is_urgent) == ("leaky", True)
    assert '(when it contains "refunded")' in leak.message


def test_a_text_that_quotes_a_number_outcome_is_a_leak():
    rng = np.random.default_rng(0)
    prices = rng.uniform(500, 5000, 200).round(2)
    quoted = {"leaky": prices, "honest": rng.permutation(prices)}
    notes = {name: make_notes([f"${p:,}." for p in values], rng) for name, values in quoted.items()}
    built = build(pd.DataFrame(notes).assign(y=prices), "+headroom_number_leaks", outcome="y")
    leaks = built.sql("from headroom_number_leaks inner join headroom_features using (feature_id)")
    assert list(leaks.feature) == ["leaky"]


def test_a_test_embedding_of_another_length_is_refused(tmp_path):
    table = make_tickets(30, 0)[0][["vector", "y"]]
    pd.DataFrame({"vector": [[0.5, 1.5]]}).to_parquet(path := tmp_path / "test.parquet")
    with pytest.raises(BuildError, match=r'"vector" holds a list of 2 numbers.* have 40'):
        build(table, "+headroom_texts", outcome="y", test_records=path)


def test_the_outcome_cannot_be_text():
    with pytest.raises(BuildError, match='headroom_text: "y" is used for headroom_outcome'):
        build(make_tickets(30, 0)[0], "headroom_settings", outcome="y", text="y")
