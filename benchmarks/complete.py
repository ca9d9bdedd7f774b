"""Required words for untuned models on CommonGen: constraints met, time per token and CIDEr.

Usage: python benchmarks/complete.py [MODEL]... [--sets 200] [--beams 1] [--outputs FILE]

Both systems get the same prompt, which lists the concepts. The baseline is the first sentence of
plain `generate`, with the missing concepts appended.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import lemminflect
import torch

from cznlg import RequiredWords
from cznlg.completion.lines import load_model
from cznlg.corpora import load_corpus
from cznlg.evaluation.scores import score

MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
NEW_TOKENS = 32
INSTRUCTION = "Write one short sentence about an everyday scene, using the words: {}."
# A model without a chat template gets two model-written examples.
EXAMPLES = (
    "Words: apple, pick, tree\nSentence: A girl picks an apple from a tree.\n"
    "Words: boat, lake, man, row\nSentence: A man is rowing a boat on the lake.\n"
    "Words: {}\nSentence:"
)


def concept_sets(split: str, count: int) -> dict[tuple[str, ...], list[str]]:
    """A seeded sample of the sets, each with its references."""
    references = defaultdict(list)
    for row in getattr(load_corpus("commongen"), split):
        references[tuple(sorted(item.value for item in row.mr.items))].append(row.text)
    return {key: references[key] for key in random.Random(0).sample(sorted(references), count)}


def missing(concepts: tuple[str, ...], text: str) -> list[str]:
    """By lemmatizing the text. The processor inflects the concepts, and has its own matcher."""
    said = set()
    for word in re.findall(r"\w+(?:-\w+)*", text.lower()):
        guessed = (lemminflect.getAllLemmasOOV(word, part) for part in ("NOUN", "VERB"))
        for found in (lemminflect.getAllLemmas(word), *guessed):
            said.update([word], *found.values())
    return [concept for concept in concepts if concept not in said]


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?])\s|(?<=[.!?]\")\s|\n", text.strip())[0]


def appended(concepts: tuple[str, ...], text: str) -> str:
    return " ".join([text.rstrip('.!?"'), *missing(concepts, text)]) + "."


def prompt(model: Any, tokenizer: Any, concepts: tuple[str, ...]) -> str:
    if not (tokenizer.chat_template or model.config.is_encoder_decoder):
        return EXAMPLES.format(", ".join(concepts))
    text = INSTRUCTION.format(", ".join(concepts))
    if not tokenizer.chat_template:
        return text
    turn = [{"role": "user", "content": text}]
    return tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)


class Clock:
    """CPU time per decoded position. Reading the prompt is left out, as it would hide our cost."""

    def __init__(self) -> None:
        self.seconds, self.positions, self.started = 0.0, 0, None

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        if self.started is None:
            self.started = time.process_time()
        else:
            self.positions += len(input_ids)
        return scores

    def stop(self) -> None:
        self.seconds += time.process_time() - self.started
        self.started = None

    @property
    def milliseconds(self) -> float:
        return 1000 * self.seconds / self.positions


def measure(name: str, sets: dict[tuple[str, ...], list[str]], options: Any) -> dict[str, Any]:
    model, tokenizer = load_model(name)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    ends = [tokenizer.eos_token_id]
    if not (tokenizer.chat_template or model.config.is_encoder_decoder):
        ends += tokenizer.encode("\n", add_special_tokens=False)
    # The one-off loading of the English dictionary and reading of the vocabulary.
    start = time.process_time()
    RequiredWords(tokenizer, ["warm"], max_new_tokens=NEW_TOKENS)
    setup = time.process_time() - start
    keys, texts = list(sets), {"plain": [], "guarded": []}
    clocks = {system: Clock() for system in texts}
    for first in range(0, len(keys), options.batch):
        batch = keys[first : first + options.batch]
        prompts = [prompt(model, tokenizer, concepts) for concepts in batch]
        inputs = tokenizer(prompts, return_tensors="pt", padding=True).to(model.device)
        for system, clock in clocks.items():
            processors = [clock]
            if system == "guarded":
                start = time.process_time()
                settings = {"max_new_tokens": NEW_TOKENS, "eos_token_id": ends, "sentence": True}
                processors.append(RequiredWords(tokenizer, batch, **settings))
                clock.seconds += time.process_time() - start
            outputs = model.generate(
                **inputs,
                logits_processor=processors,
                max_new_tokens=NEW_TOKENS,
                eos_token_id=ends,
                pad_token_id=tokenizer.pad_token_id,
                do_sample=False,
                num_beams=options.beams,
            )
            clock.stop()
            new = outputs[:, 0 if model.config.is_encoder_decoder else inputs.input_ids.shape[1] :]
            texts[system] += map(str.strip, tokenizer.batch_decode(new, skip_special_tokens=True))
    texts["plain"] = list(map(first_sentence, texts["plain"]))
    texts["appended"] = list(map(appended, keys, texts["plain"], strict=True))
    plain, guarded = (clock.milliseconds for clock in clocks.values())
    print(f"\n{name}: {len(keys)} {options.split} sets, {options.beams} beam(s)")
    for system in ("plain", "appended", "guarded"):
        misses = sum(map(len, map(missing, keys, texts[system], strict=True)))
        met = 100 - 100 * misses / sum(map(len, keys))
        cider = 100 * score(texts[system], list(sets.values()), meteor=False).cider
        print(f"  {system:9} met {met:6.2f}%  CIDEr×100 {cider:6.1f}")
    print(f"  CPU ms per token: plain {plain:.2f}, guarded {guarded:.2f} ({guarded / plain:.2f}×)")
    print(f"  One-off setup: {setup:.2f} s", flush=True)
    return {"concepts": keys, **texts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--split", choices=["dev", "train"], default="dev")
    parser.add_argument("--sets", type=int, default=200)
    parser.add_argument("--batch", type=int, default=25)
    parser.add_argument("--beams", type=int, default=1)
    parser.add_argument("--outputs", type=Path, help="Save every text as JSON.")
    options = parser.parse_args()
    sets = concept_sets(options.split, options.sets)
    results = {name: measure(name, sets, options) for name in options.models}
    if options.outputs:
        options.outputs.write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
