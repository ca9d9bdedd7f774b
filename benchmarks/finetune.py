"""Fine-tuning speed against a plain transformers Seq2SeqTrainer, with T5-small on CommonGen.

Usage: python benchmarks/finetune.py [ROWS]

Both make one pass over the same rows in batches of 32, with the same precision, frozen layers and
dropout. Only the training steps are timed, not loading or preparing the rows.
"""

import random
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode

from cznlg.corpora import load_corpus
from cznlg.mentions import Domain, load_lexicon
from cznlg.models.hub import from_hub
from cznlg.models.network import best_device
from cznlg.models.precision import fast_at_bf16, training_precision
from cznlg.models.pretrained import build_t5, corresponding
from cznlg.realization.prompts import prompt_of, tidy
from cznlg.settings import preset
from cznlg.training import fine_tuning
from cznlg.training.loop import Run
from cznlg.training.networks import train_network

BASE, BATCH = "google-t5/t5-small", 32


def ours(domain, pairs, settings, work: Path) -> tuple[float, float]:
    """Seconds, and the arithmetic of the same rows without any padding."""
    found = []

    def timed(network, train, chances, _, *rest):
        start = time.perf_counter()
        train_network(network, train, chances, lambda _: 0.0, *rest)
        found.append(time.perf_counter() - start)
        rows = range(0, len(train), len(train) // 32)
        with FlopCounterMode(display=False) as counter:
            for row in rows:
                train.loss(network, [row]).backward()
        tokens = sum(map(len, train.tokens)) / sum(len(train.tokens[row]) for row in rows)
        found.append(counter.get_total_flops() * tokens)

    rows = [row for row, _ in pairs]
    inventory = fine_tuning.inventory_of(domain, rows)
    vocabulary = fine_tuning.tokenizer_for(settings, [row.text for row in rows], rows[0].source)
    with patch.object(fine_tuning, "train_network", timed):
        fine_tuning.fit_t5(
            domain, inventory, vocabulary, pairs, pairs[:1], settings, Run(work, progress=False)
        )
    return found[0], found[1]


def theirs(pairs, settings, work: Path) -> float:
    model = from_hub("AutoModelForSeq2SeqLM", BASE, dropout_rate=settings.dropout)
    for own, parts in corresponding(build_t5(settings, []), model):
        for each in parts:
            each.requires_grad_(own.requires_grad)
    tokenizer = from_hub("AutoTokenizer", BASE)
    rows = [
        tokenizer(" ".join(source.phrases), text_target=tidy(row.text)) for row, source in pairs
    ]
    arguments = transformers.Seq2SeqTrainingArguments(
        str(work),
        per_device_train_batch_size=BATCH,
        num_train_epochs=1,
        bf16=fast_at_bf16(best_device()),
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        disable_tqdm=True,
    )
    collator = transformers.DataCollatorForSeq2Seq(tokenizer, model)
    trainer = transformers.Seq2SeqTrainer(model, arguments, collator, rows)
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer.train().metrics["train_runtime"]


def peak_rate() -> float:
    """Operations a second in a large matrix product."""
    x, seconds = torch.randn(2048, 2048, device=best_device()), []
    for _ in range(5):
        start = time.perf_counter()
        with training_precision(x.device, "auto"):
            float((x @ x)[0, 0])
        seconds.append(time.perf_counter() - start)
    return 2 * len(x) ** 3 / min(seconds)


def main(count: int) -> None:
    corpus = load_corpus("commongen")
    domain = Domain(load_lexicon("en", corpus.lexicons))
    rows = random.Random(0).sample(corpus.train, count)
    pairs = [(row, prompt_of(domain, row.mr, False, False)) for row in rows]
    settings = preset(model=BASE, batch=BATCH, fewest_steps=1)
    with tempfile.TemporaryDirectory() as work:
        seconds, operations = ours(domain, pairs, settings, Path(work))
        peer = theirs(pairs, settings, Path(work))
    print(f"cznlg with flags: {count / seconds:.1f} examples a second")
    print(f"Seq2SeqTrainer: {count / peer:.1f} examples a second")
    print(f"Ratio: {peer / seconds:.2f}")
    print(f"cznlg takes {seconds * peak_rate() / operations:.2f} times its arithmetic floor")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1280)
