"""The study's tables. This module needs only pandas, so the peer's environment can import it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

ROW_COUNT = 3_000
FLIP_RATE = 0.1
# The outcome of each table. The constants of `label_noise` were chosen on these.
TUNING_TABLES = {
    "mushroom": "class",
    "pendigits": "class",
    "spambase": "class",
    "adult": "income",
    "telco_churn": "Churn",
    "satimage": "classes",
}
# These were set aside before any tuning.
HELD_OUT_TABLES = {
    "optdigits": "class",
    "online_shoppers": "Revenue",
    "credit_default_taiwan": "default.payment.next.month",
    "electricity": "class",
    "hotel_bookings": "is_canceled",
    "bank_churn": "churn",
}


@dataclass(frozen=True)
class LabelledTable:
    name: str
    labels: str  # flipped, clean or crowd
    records: pd.DataFrame  # The outcome is `y`.
    is_wrong: np.ndarray


def flip_labels(labels: pd.Series, seed: int) -> pd.Series:
    """Move each label to a random other class with the probability FLIP_RATE."""
    codes, classes = pd.factorize(labels)
    rng = np.random.default_rng(seed)
    shifts = rng.integers(1, len(classes), len(codes)) * (rng.random(len(codes)) < FLIP_RATE)
    return pd.Series(classes[(codes + shifts) % len(classes)], labels.index)


def generate_tables(directory: Path, music_path: Path | None) -> Iterator[LabelledTable]:
    """Yield each table of `directory` with flipped and with clean labels, then the music clips."""
    for name, outcome in (TUNING_TABLES | HELD_OUT_TABLES).items():
        features = pd.read_parquet(directory / f"{name}.parquet").head(ROW_COUNT)
        clean = "class " + features.pop(outcome).astype(str)
        for kind, labels in [
            ("flipped", flip_labels(clean, crc32(name.encode()))),
            ("clean", clean),
        ]:
            yield LabelledTable(name, kind, features.assign(y=labels), np.array(labels != clean))
    if music_path:
        clips = pd.read_parquet(music_path)
        is_wrong = np.array(clips.pop("true_genre") != clips.y)
        yield LabelledTable("music_genres", "crowd", clips, is_wrong)
