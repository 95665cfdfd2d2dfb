"""The numbers that were chosen for one encoder, and are stored in its manifest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    first_piece: int  # The ids that frame a window: BERT's [CLS] and [SEP].
    last_piece: int
    window: int  # Pieces.
    overlap: int
    example_weight: float  # What a labelled sense gains in an identical context,
    example_cosine: float  # and the cosine below which it gains nothing.
    clusters_weight: float  # Of the log likelihood under `clusters`, for a user's own senses.
