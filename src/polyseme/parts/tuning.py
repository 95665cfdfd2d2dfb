"""The numbers that were chosen for one encoder, and are stored in its manifest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The margins are differences of log probability, chosen on development data."""

    first_piece: int  # The ids that frame a window: BERT's [CLS] and [SEP].
    last_piece: int
    window: int  # Pieces.
    overlap: int
    pos_margin: float  # How far it must prefer another part of speech to overrule the parser.
    name_margin: float  # The same for a name. It is wider for an encoder that sees no capitals.
    split_margin: float  # The same for a multiword that the parse accepts.
    min_tokens: int  # A shorter sentence is left to the parser: a bare "bank" reads as a command.
    example_weight: float  # What a labelled sense gains in an identical context,
    example_cosine: float  # and the cosine below which it gains nothing.
    clusters_weight: float  # Of the log likelihood under `clusters`, for a user's own senses.
