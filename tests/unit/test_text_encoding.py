"""The encoding of text and embeddings, against scikit-learn and for leaks."""

import numpy as np
import pyarrow as pa
import pytest
import scipy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from headroom.estimators import text_encoding
from headroom.estimators.corpus import EmbeddingCorpus
from headroom.estimators.sample import Sample
from headroom.estimators.text_encoding import TextEncoding
from headroom.estimators.text_loader import build_embedding_corpus, build_text_corpus


def make_texts(text_count, seed, alphabet="abcdef"):
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(list(alphabet), rng.integers(3, 7))) for _ in range(300)]
    return [list(rng.choice(words, rng.integers(1, 12))) for _ in range(text_count)]


def make_sample(outcomes):
    ones = np.ones(len(outcomes), int)
    return Sample(np.arange(len(outcomes)), outcomes, ones, ones.astype(float), -ones)


def fit_features(corpus, outcomes, class_count=1):
    train = make_sample(outcomes)
    encoding = TextEncoding.fit(corpus, np.arange(len(corpus.sizes)), train)
    return encoding.fit_features(train, class_count, np.random.default_rng(0))


def test_counts_equal_those_of_scikit_learn():
    texts = make_texts(50, 0)
    corpus = build_text_corpus(pa.array(texts))
    documents = [" ".join(words) for words in texts]
    blocks = [CountVectorizer(ngram_range=(n, n)).fit_transform(documents) for n in (1, 2)]
    assert (corpus.term_counts != scipy.sparse.hstack(blocks)).nnz == 0
    words = sorted({word for words in texts for word in words})
    subwords = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5)).fit_transform(words)
    assert (corpus.subword_counts != subwords).nnz == 0


def test_weighted_ridge_fits_equal_those_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(text_encoding, "RIDGE_TOLERANCE", 1e-5)
    rng = np.random.default_rng(0)
    outcomes, weights = rng.normal(size=(150, 2, 3)), rng.integers(0, 4, (150, 2, 1))
    corpus = build_text_corpus(pa.array(make_texts(200, 1)))
    encoding = TextEncoding.fit(corpus, np.arange(200), make_sample(outcomes[:, 0, 0]))
    predictions = encoding.predict_ridge(np.arange(150), outcomes * weights, weights)
    matrix = np.hstack(
        [m.toarray() for m in (encoding.vectors, encoding.vectors @ encoding.subwords)]
    )
    for fit_index in range(2):
        model = Ridge(text_encoding.RIDGE_ALPHA, fit_intercept=False)
        model.fit(matrix[:150], outcomes[:, fit_index], weights[:, fit_index, 0])
        assert predictions[:, fit_index] == pytest.approx(model.predict(matrix), abs=1e-3)


@pytest.mark.parametrize("is_embedding", [False, True])
def test_a_held_out_value_changes_no_feature_of_another(is_embedding):
    rng = np.random.default_rng(0)
    outcomes, vectors = rng.normal(size=200), rng.normal(size=(220, 60))
    if is_embedding:
        added = [np.empty((0, 60)), rng.normal(5, 3, (300, 60))]
        corpora = [EmbeddingCorpus(np.vstack([vectors, rows])) for rows in added]
    else:
        added = [[], make_texts(300, 2, "abcxyz") + make_texts(220, 1)]
        corpora = [build_text_corpus(pa.array(make_texts(220, 1) + rows)) for rows in added]
    (cells, rows), (more_cells, more_rows) = (fit_features(c, outcomes) for c in corpora)
    assert more_cells[:220] == pytest.approx(cells, abs=1e-5)
    assert more_rows == pytest.approx(rows, abs=1e-5)


def test_a_training_score_does_not_leak_its_own_outcome():
    outcomes = np.random.default_rng(7).integers(0, 2, 1000)
    corpus = build_text_corpus(pa.array(make_texts(1000, 3)))
    in_sample, cross_fitted = fit_features(corpus, outcomes, class_count=2)
    assert np.corrcoef(in_sample[:, 0], outcomes)[0, 1] > 0.4
    assert abs(np.corrcoef(cross_fitted[:, 0], outcomes)[0, 1]) < 0.1


@pytest.mark.parametrize(
    "corpus",
    [
        build_text_corpus(pa.array([None, None, None], pa.list_(pa.string()))),
        build_text_corpus(pa.array([None, [], ["only", "held", "out"]])),
        build_text_corpus(pa.array([["a"], ["a"], None])),
        build_embedding_corpus(pa.array([None, None, [1.0, 2.0]]), 2),
        build_embedding_corpus(pa.array([[np.inf, 1], [None, 1.001], [3e38, -3e38]]), 2),
    ],
)
def test_blank_and_extreme_values_give_finite_features(corpus):
    by_cell, by_row = fit_features(corpus, np.array([0.0, 1.0]))
    assert np.isfinite(np.vstack([by_cell, by_row])).all()
