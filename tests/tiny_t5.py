"""Small random models of the T5 family, saved as transformers saves them."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

SIZES = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_heads": 3, "num_layers": 2}
PIECES = "▁the ▁a ▁dog ▁cat ▁art ▁p art y ist ▁run ▁ran s ning ▁wash ing ▁machine ▁Karl ín ▁is"


def spelling_tokenizer():
    """It has every English letter and a few longer pieces, so most words take many tokens."""
    letters = [chr(code) for code in range(33, 127)]
    pieces = [(piece, -1.0) for piece in dict.fromkeys([*PIECES.split(), "▁", *letters])]
    special = [(name, 0.0) for name in ("<pad>", "</s>", "<unk>")]
    tokenizer = Tokenizer(models.Unigram([*special, *pieces], unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    names = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names)


def save_tiny(folder, kind):
    tokenizer = transformers.ByT5Tokenizer() if kind == "byt5" else spelling_tokenizer()
    options = {"vocab_size": len(tokenizer), "decoder_start_token_id": 0, **SIZES}
    if kind != "t5":
        options |= {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    if kind == "byt5":
        options["num_decoder_layers"] = 1
    config = (transformers.MT5Config if kind == "mt5" else transformers.T5Config)(**options)
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if kind != "t5":
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 4)
    for name, weight in model.named_parameters():
        if "relative" in name or "norm" in name:
            weight.data += torch.randn_like(weight) / 4
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
