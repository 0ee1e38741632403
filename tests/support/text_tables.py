"""Tables with text and embeddings, whose true signal is known."""

import numpy as np
import pandas as pd

PRIVATE = "zq7private"
FILLER = [f"{first}{second}" for first in ("ka", "lo", "mi", "su") for second in "bdfglmnprst"]
GRADES = ["junior", "assistant", "senior", "chief"]


def make_notes(keywords, rng):
    return [f"{PRIVATE} {' '.join(rng.choice(FILLER, 6))} {keyword}" for keyword in keywords]


def make_tickets(row_count, seed):
    """The note, the title, the embedding and the letter each add a variance of 1, as noise does."""
    rng = np.random.default_rng(seed)
    is_glad, is_urgent = rng.integers(0, 2, (2, row_count))
    grades, vectors = rng.integers(0, 4, row_count), rng.normal(size=(row_count, 40))
    truth = 2 * is_glad + (grades - 1.5) / 1.25**0.5 + vectors.sum(axis=1) / 40**0.5
    table = pd.DataFrame(
        {
            "note": make_notes(np.where(is_glad, "delighted", "furious"), rng),
            "letter": make_notes(np.where(is_urgent, "urgent", "routine"), rng),
            "title": [
                f"{GRADES[grade]} {rng.choice(FILLER)}{rng.choice(list('aeiou'))}"
                for grade in grades
            ],
            "vector": list(vectors.round(3)),
            "email": [f"{PRIVATE}{seed}.{row}@example.com" for row in range(row_count)],
            "y": truth + 2 * is_urgent + rng.normal(size=row_count),
        }
    )
    return table, truth
