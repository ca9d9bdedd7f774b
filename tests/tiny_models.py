"""Tiny random language models, and ways to make them write with required words."""

import random
import re
import unicodedata

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from cznlg import RequiredWords

CORPUS = [
    "the dog runs in a park , and the dogs ran to a party . A cat sat on the mat !",
    "an art class is in the middle of town , so the mice eat ice cream at 5 or 20 .",
    "Karlín je čtvrť a z Karlína jde pes do města . Dr. Smith said yes; none came: no?",
    "R&D (it's x=1) [sic] C++",
]
FORMS = {
    "dog": "dog|dogs|dogged|dogging",
    "ice cream": "ic(e|es|ed|ing) cream(s|ed|ing)?",
    "run": "run|runs|ran|running",
    "mouse": "mous(e|es|ed|ing)|mice",
}


def wrapped(tokenizer, **more):
    names = {"eos_token": "</s>", "pad_token": "<pad>", "padding_side": "left"}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names, **more)


@pytest.fixture(scope="module")
def bpe():
    """Byte-level, as GPT-2's, and too large to count as spelling letter by letter."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    rng = random.Random(0)
    filler = ["".join(rng.choices("bfhjquvwz", k=4)) for _ in range(900)]
    trainer = trainers.BpeTrainer(
        vocab_size=1100,
        special_tokens=["<pad>", "</s>", "<stop>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([*CORPUS * 99, " ".join(filler)], trainer)
    return wrapped(tokenizer)


def sentencepiece(prepend):
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=prepend)
    tokenizer.decoder = decoders.Metaspace(prepend_scheme=prepend)
    special = ["<pad>", "</s>", "<unk>"]
    trainer = trainers.BpeTrainer(vocab_size=110, special_tokens=special, show_progress=False)
    tokenizer.train_from_iterator(CORPUS, trainer)
    return wrapped(tokenizer, unk_token="<unk>")


def tiny(kind, tokenizer):
    torch.manual_seed(0)
    # An output layer is often wider than the vocabulary.
    size = {"vocab_size": len(tokenizer) + 3, "pad_token_id": 0, "eos_token_id": 1}
    if kind == "gpt2":
        shape = {"n_embd": 16, "n_layer": 1, "n_head": 1, "n_positions": 160, "bos_token_id": 1}
        config = transformers.GPT2Config(**size, **shape, initializer_range=0.6)
        return transformers.GPT2LMHeadModel(config).eval()
    if kind == "t5":
        shape = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 1}
        config = transformers.T5Config(**size, **shape, decoder_start_token_id=0)
        return transformers.T5ForConditionalGeneration(config).eval()
    shape = {
        f"{side}_{name}": value
        for side in ("encoder", "decoder")
        for name, value in (("layers", 1), ("attention_heads", 1), ("ffn_dim", 16))
    }
    config = transformers.BartConfig(**size, **shape, d_model=16, decoder_start_token_id=1)
    model = transformers.BartForConditionalGeneration(config).eval()
    model.generation_config.update(forced_bos_token_id=2, forced_eos_token_id=1)
    return model


@pytest.fixture(scope="module")
def systems(bpe):
    pairs = {
        "causal": ("gpt2", bpe),
        "t5": ("t5", sentencepiece("always")),
        "no added space": ("gpt2", sentencepiece("never")),
        "bytes": ("t5", transformers.ByT5Tokenizer()),
        "bart": ("bart", bpe),
    }
    return {name: (tiny(*pair), pair[1]) for name, pair in pairs.items()}


@pytest.fixture(scope="module")
def causal(systems):
    return systems["causal"]


def generate(system, words, prompts=("the cat",), before=(), **search):
    model, tokenizer = system
    inputs = tokenizer(list(prompts), return_tensors="pt", padding=True)
    torch.manual_seed(0)
    outputs = model.generate(
        **inputs, logits_processor=[*before, words], max_new_tokens=words.max_new_tokens, **search
    )
    new = outputs[:, 1 if model.config.is_encoder_decoder else inputs.input_ids.shape[1] :]
    size = len(tokenizer)
    known = [[token for token in row if token < size] for row in new.tolist()]
    return tokenizer.batch_decode(known, skip_special_tokens=True)


def written(system, script, *words, length=40, **options):
    """What comes of a model that is set on writing `script`, whose "|" splits a token."""
    tokenizer = system[1]
    wanted = [
        t for part in script.split("|") for t in tokenizer.encode(part, add_special_tokens=False)
    ]
    steps = iter(wanted)

    def insist(input_ids, scores):
        return scores.index_fill(1, torch.tensor([next(steps, 1)]), 200.0)

    processor = RequiredWords(tokenizer, *words, max_new_tokens=length, **options)
    return generate(system, processor, before=[insist])[0]


def has(word, text):
    pattern = FORMS.get(word, re.escape(word))
    return bool(
        re.search(rf"(?<!\w)(?<!\w-)({pattern})(?!-?\w)", unicodedata.normalize("NFC", text), re.I)
    )
