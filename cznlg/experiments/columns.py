"""The figures that a results table can show."""

from dataclasses import dataclass

from ..evaluation.scores import METRICS


@dataclass(frozen=True, slots=True)
class Column:
    label: str
    decimals: int = 2


COLUMNS = {
    **{name: Column(m.label, min(m.decimals, 3)) for name, m in METRICS.items() if name != "spice"},
    "dev_bleu": Column("Dev BLEU"),
    "bleu_by_mr": Column("BLEU by MR"),
    "placeholder_ser": Column("Placeholder SER"),
    "ser": Column("SER"),
    "met": Column("Met %"),
    "values_mentioned": Column("Values %"),
    "novel_met": Column("Novel met %"),
    "selector_f1": Column("Selector F1"),
    "largest_f1": Column("Largest boxes F1"),
    "train_seconds": Column("Training s", 0),
}
OF_IMAGES = ("novel_met", "selector_f1", "largest_f1")
OF_MRS = ("dev_bleu", "bleu_by_mr", "placeholder_ser", "ser", "values_mentioned")
CAPTION_COLUMNS = ("cider", "bleu", "rouge_l", "met", *OF_IMAGES, "train_seconds")
DEFAULT_COLUMNS = (
    *("bleu", "dev_bleu", "bleu_by_mr", "nist", "meteor", "rouge_l", "cider"),
    *("placeholder_ser", "ser", "values_mentioned", "train_seconds"),
)
