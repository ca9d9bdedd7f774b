"""Decoding speed against transformers and CTranslate2, on the same T5-small weights.

Usage: python benchmarks/decode.py [--json] [--model DIR] [--inputs N] [--threads N]

Every system reads distinct E2E test MRs, keeps 5 beams and writes 30 tokens. cznlg starts from the
MR as typed, has flags and the guard on, and checks its texts. The peers start from the prompt's
words. Each runs in turn in a process of its own, so that peak memory is its alone.

Without --model it fine-tunes T5-small briefly, once, and keeps that in cznlg's cache.
"""

import argparse
import json
import os
import platform
import random
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

BASE, BEAM, TOKENS, BATCH = "google-t5/t5-small", 5, 30, 32
# Inputs timed one at a time; and rounds, of which the median counts.
SINGLES, ROUNDS = 3, 3
Run = Callable[[list[str]], list[int]]  # From inputs to the number of tokens written for each.


def ours(folder: Path, flagged: bool = True, precision: str = "auto") -> Run:
    """Without `flagged`, the same search has no flags, and no guard to keep or ask."""
    import torch

    import cznlg
    from cznlg.decoding.subword_guard import SubwordGuard
    from cznlg.models.transformer import Transformer

    generator = cznlg.load(folder, guard=flagged, beam=BEAM, search="beam", precision=precision)
    if not flagged:
        weights = generator.network.state_dict()
        generator.network = Transformer(replace(generator.network.shape, flags=False))
        generator.network.load_state_dict(weights, strict=False, assign=True)
    decoder, end = generator.decoder, generator.vocabulary.end
    start, rank, written = decoder.start, generator._rank, []

    def fixed_length(*arguments):
        steps = start(*arguments)
        step = steps.step

        def bounded(tokens, flags):
            chances = step(tokens, flags)
            if steps.length < TOKENS:
                chances[..., end] = -torch.inf
            else:
                chances[..., end] = 1000.0
            return chances

        steps.step = bounded
        return steps

    class Cut(SubwordGuard):
        """Most MRs take more than 30 tokens, so the end is allowed with items pending."""

        def may_end(self, node):
            return True

    class Unguarded:
        start, end, limit = generator.vocabulary.start, generator.vocabulary.end, TOKENS + 1
        flags, needed = (b"\0",), ()

        def __init__(self, *_):
            pass

        def advance(self, node, token):
            return 0

        def loops(self, tokens, token):
            return False

    def counted(source, results):
        written.append(len(results[0].tokens) + 1)
        return rank(source, results)[:1]

    kind = Cut if flagged else Unguarded
    generator._guard = lambda s: kind(generator.domain.tracker(s.mr), generator.vocabulary)
    decoder.start, generator._rank = fixed_length, counted
    if not flagged:
        generator._check = lambda source: None

    def run(mrs: list[str]) -> list[int]:
        written.clear()
        list(generator.generate_all(mrs))
        return list(written)

    return run


def plain(folder: Path) -> Run:
    return ours(folder, flagged=False)


def fp32(folder: Path) -> Run:
    return ours(folder, precision="fp32")


def transformers(folder: Path) -> Run:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    model, tokenizer = (
        each.from_pretrained(folder) for each in (AutoModelForSeq2SeqLM, AutoTokenizer)
    )
    options = {"num_beams": BEAM, "min_new_tokens": TOKENS, "max_new_tokens": TOKENS}

    def run(prompts: list[str]) -> list[int]:
        prompts, written = sorted(prompts, key=len), []
        for i in range(0, len(prompts), BATCH):
            batch = tokenizer(prompts[i : i + BATCH], padding=True, return_tensors="pt")
            texts = model.generate(**batch, **options)
            tokenizer.batch_decode(texts)
            written += [len(text) - 1 for text in texts]
        return written

    return run


def ctranslate2(folder: Path, threads: int) -> Run:
    sys.modules["torch"] = sys.modules["transformers"] = None  # It needs neither to translate.
    import ctranslate2
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    model = ctranslate2.Translator(str(folder / "ct2"), compute_type="int8", intra_threads=threads)
    lengths = {"min_decoding_length": TOKENS, "max_decoding_length": TOKENS}

    def run(prompts: list[str]) -> list[int]:
        sources = [each.tokens for each in tokenizer.encode_batch(prompts)]
        results = model.translate_batch(sources, max_batch_size=BATCH, beam_size=BEAM, **lengths)
        texts = [each.hypotheses[0] for each in results]
        tokenizer.decode_batch([[*map(tokenizer.token_to_id, text)] for text in texts])
        return [len(text) for text in texts]

    return run


_loaded: list[Run] = []


def load(system: str, folder: Path, threads: int) -> None:
    if system == "ctranslate2":
        _loaded.append(ctranslate2(folder, threads))
    else:
        import torch

        torch.set_num_threads(threads)
        _loaded.append(globals()[system](folder))


def timed(inputs: list[str], singly: bool) -> float:
    """Milliseconds for each input."""
    start = time.perf_counter()
    batches = [[each] for each in inputs] if singly else [inputs]
    written = [count for batch in batches for count in _loaded[0](batch)]
    seconds = time.perf_counter() - start
    if written != [TOKENS] * len(inputs):
        raise RuntimeError(f"Each of {len(inputs)} texts should have {TOKENS} tokens: {written}")
    return 1000 * seconds / len(inputs)


def peak_megabytes() -> float:
    """Linux keeps the parent's peak in getrusage, so its own account comes first."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def prepare(model: Path | None, work: Path, count: int, threads: int) -> dict:
    """Our model, the same weights for the peers, the inputs, and the arithmetic floor."""
    import torch
    from ctranslate2.converters import TransformersConverter

    import cznlg
    from cznlg.corpora import load_corpus
    from cznlg.corpora.download import cache_dir
    from cznlg.models.hub import from_hub
    from cznlg.models.pretrained import corresponding

    torch.set_num_threads(threads)
    if model is None and not ((model := cache_dir() / "benchmark-t5") / "model.json").exists():
        cznlg.train("e2e", model, model=BASE, share=0.02, batch=8, fewest_steps=100)
    generator, peer = cznlg.load(model), from_hub("AutoModelForSeq2SeqLM", BASE)
    for own, theirs in corresponding(generator.network, peer):
        for part, weight in zip(own.chunk(len(theirs)), theirs, strict=True):
            weight.data.copy_(part)
    peer.save_pretrained(work)
    from_hub("AutoTokenizer", BASE).save_pretrained(work)
    TransformersConverter(str(work)).convert(str(work / "ct2"), quantization="int8")
    mrs = random.Random(0).sample([*dict.fromkeys(r.mr for r in load_corpus("e2e").test)], count)
    sources = [generator.sources(mr) for mr in mrs]
    length = statistics.fmean(len(generator.rows(each)) for each in sources)
    return {
        "model": model,
        "mrs": [*map(str, mrs)],
        "prompts": [" ".join(source.phrases) for source in sources],
        "floor": floor(generator, length) / threads,
        "processor": torch.cpu.get_capabilities().get("cpu_name", platform.processor())
        + f", {torch.backends.cpu.get_cpu_capability()}",
    }


def floor(generator, length: float) -> float:
    """Milliseconds for a text's matrix products, all dense, at one core's rate for a large one."""
    import torch

    torch.set_num_threads(1)

    def size(modules):
        return sum(each.numel() for part in modules for each in part.parameters())

    network = generator.network
    once = size([*network.encoder, *(layer.cross.project for layer in network.decoder)])
    each_step = size(network.layers) - once + len(network.shortlist) * network.shape.width
    operations = 2 * (once * length + each_step * (1 + BEAM * (TOKENS - 1)))
    weight, product = network.output_layer()[0], generator.decoder.output
    x, seconds = torch.randn(1024, weight.shape[1]), []
    with torch.inference_mode():
        for _ in range(10):
            start = time.perf_counter()
            product(x)
            seconds.append(time.perf_counter() - start)
    return 1000 * operations * min(seconds) / (2 * len(x) * weight.numel())


def measure(model: Path | None, inputs: int, threads: int) -> dict:
    def process() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, get_context("spawn"))

    each_round = inputs + SINGLES
    with tempfile.TemporaryDirectory() as work:
        with process() as pool:
            count = ROUNDS * each_round + BATCH // 4
            setup = pool.submit(prepare, model, Path(work), count, threads).result()
        own, peers = ("ours", "plain", "fp32"), ("transformers", "ctranslate2")
        pools = {name: process() for name in (*own, *peers)}
        texts = {name: setup["mrs" if name in own else "prompts"] for name in pools}
        times = {(name, singly): [] for name in pools for singly in (False, True)}
        for name, pool in pools.items():
            pool.submit(load, name, setup["model"] if name in own else Path(work), threads).result()
            pool.submit(timed, texts[name][ROUNDS * each_round :], False).result()
        # Taking turns spreads any change in the machine's speed over all the systems.
        for start in range(0, ROUNDS * each_round, each_round):
            for (name, singly), found in times.items():
                part = texts[name][start : start + each_round]
                part = part[inputs:] if singly else part[:inputs]
                found.append(pools[name].submit(timed, part, singly).result())
        systems = {
            name: {
                "ms": statistics.median(times[name, False]),
                "ms_batch_1": statistics.median(times[name, True]),
                "peak_mb": pool.submit(peak_megabytes).result(),
            }
            for name, pool in pools.items()
        }
        for pool in pools.values():
            pool.shutdown()

    def ratio(name: str, singly: bool = False) -> float:
        pairs = zip(times[name, singly], times["ours", singly], strict=True)
        return statistics.median(theirs / mine for theirs, mine in pairs)

    return {
        **{f"vs_{name}": ratio(name) for name in peers},
        **{f"vs_{name}_batch_1": ratio(name, True) for name in peers},
        "flags_and_guard_add": 1 / ratio("plain") - 1,
        "floor_ms": setup["floor"],
        "times_the_floor": systems["ours"]["ms"] / setup["floor"],
        "processor": setup["processor"],
        "threads": threads,
        "systems": systems,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--model", type=Path, help="A cznlg model of T5-small, trained on E2E.")
    parser.add_argument("--inputs", type=int, default=BATCH, help="In each of 3 rounds, up to 192.")
    parser.add_argument("--threads", type=int, default=int(os.environ.get("OMP_NUM_THREADS", 2)))
    arguments = parser.parse_args()
    result = measure(arguments.model, arguments.inputs, arguments.threads)
    if arguments.json:
        print(json.dumps(result))
        return
    print("| System | ms a text, batch 32 | batch 1 | Peak MB |\n|---|---:|---:|---:|")
    for name, row in result.pop("systems").items():
        print(f"| {name} | {row['ms']:.1f} | {row['ms_batch_1']:.0f} | {row['peak_mb']:.0f} |")
    for name, value in result.items():
        print(f"{name}: {value:.2f}" if isinstance(value, float) else f"{name}: {value}")


if __name__ == "__main__":
    main()
