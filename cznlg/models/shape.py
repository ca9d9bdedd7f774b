"""The sizes and variants of the Transformer."""

from dataclasses import dataclass

from ..settings import FlagKind, Settings


@dataclass(frozen=True)
class T5:
    """T5's variant: it reads subwords, and has relative positions, RMS norms and no biases."""

    head_width: int
    feed_width: int
    gated: bool = False
    # Whether the output layer is the embedding table, and whether its input is scaled down.
    tied: bool = True
    scaled: bool = True
    buckets: int = 32
    max_distance: int = 128
    epsilon: float = 1e-6
    # How many tokens the output layer is cut down to; 0 for all of them.
    shortlist: int = 0
    # The size of the vectors that a source may have between its subwords.
    vectors: int = 0
    # Beside pretrained weights the flag tables start at zero, and must grow to the size of T5's
    # keys at a learning rate that is gentle on the rest. A gain is a learning rate of their own.
    flag_gain: float = 40.0
    embedding_gain: float = 1.0


@dataclass(frozen=True)
class Shape:
    features: int
    tokens: int
    width: int = 128
    heads: int = 4
    encoder_layers: int = 1
    decoder_layers: int = 3
    dropout: float = 0.1
    flags: bool = True
    flag_kind: FlagKind = "full"
    t5: T5 | None = None

    @classmethod
    def of(cls, settings: Settings, features: int, tokens: int) -> Shape:
        return cls(
            features,
            tokens,
            settings.width,
            encoder_layers=settings.encoder_layers,
            decoder_layers=settings.decoder_layers,
            dropout=settings.dropout,
            flags=settings.flags,
            flag_kind=settings.flag_kind,
        )

    @property
    def head_width(self) -> int:
        return self.t5.head_width if self.t5 else self.width // self.heads

    @property
    def score_scale(self) -> float:
        """What attention's scores are multiplied by."""
        return 1.0 if self.t5 else float(self.head_width**-0.5)

    @property
    def inner_width(self) -> int:
        return self.heads * self.head_width
