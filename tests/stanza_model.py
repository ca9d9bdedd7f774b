"""A tiny English Stanza model, trained with Stanza's own trainers on model-written sentences."""

import json
import logging
from pathlib import Path

# word/lemma/part of speech. The lemmatizer is a dictionary: other words are their own lemmas.
SENTENCES = """
the/the/DET dog/dog/NOUN runs/run/VERB ././PUNCT
the/the/DET dogs/dog/NOUN ran/run/VERB ././PUNCT
a/a/DET child/child/NOUN is/be/VERB running/run/VERB ././PUNCT
the/the/DET children/child/NOUN run/run/VERB ././PUNCT
the/the/DET hotel/hotel/NOUN serves/serve/VERB breakfast/breakfast/NOUN ././PUNCT
hotels/hotel/NOUN serve/serve/VERB breakfasts/breakfast/NOUN ././PUNCT
a/a/DET room/room/NOUN was/be/VERB served/serve/VERB ././PUNCT
the/the/DET rooms/room/NOUN are/be/VERB serving/serve/VERB children/child/NOUN ././PUNCT
a/a/DET cat/cat/NOUN catches/catch/VERB a/a/DET ball/ball/NOUN ././PUNCT
the/the/DET cats/cat/NOUN caught/catch/VERB the/the/DET balls/ball/NOUN ././PUNCT
"""


def train_stanza_model(folder: Path) -> Path:
    """Fill a folder with a tagger and a lemmatizer for "en", and return it for CZNLG_STANZA."""
    import torch
    from stanza.models import lemmatizer, tagger

    folder.mkdir(parents=True, exist_ok=True)
    treebank = folder / "tiny.conllu"
    treebank.write_text("".join(map(_conllu, SENTENCES.strip().splitlines())), encoding="utf-8")
    common = ["--train_file", str(treebank), "--eval_file", str(treebank), "--cpu"]
    common += ["--shorthand", "en_tiny", "--save_name", "tiny.pt"]
    tiny = "--no_pretrain --no_char --hidden_dim 8 --num_layers 1 --word_emb_dim 8 "
    tiny += "--deep_biaff_hidden_dim 8 --composite_deep_biaff_hidden_dim 8 --tag_emb_dim 4 "
    tiny += "--max_steps 5 --eval_interval 5"
    logger = logging.getLogger("stanza")
    level = logger.level
    logger.setLevel(logging.ERROR)
    # The trainers seed torch's global generator, which other tests must not inherit.
    with torch.random.fork_rng():
        tagger.main([*common, *tiny.split(), "--save_dir", str(folder / "en" / "pos")])
        lemmatizer.main([*common, "--dict_only", "--save_dir", str(folder / "en" / "lemma")])
    logger.setLevel(level)
    processors = {"tokenize": "tiny", "pos": "tiny", "lemma": "tiny"}
    english = {name: {"tiny": {}} for name in processors}
    english |= {"lang_name": "English", "packages": {"default": processors}}
    (folder / "resources.json").write_text(json.dumps({"en": english}), encoding="utf-8")
    return folder


def _conllu(sentence: str) -> str:
    rows = []
    for index, word in enumerate(sentence.split(), 1):
        form, lemma, pos = word.split("/")
        relation = "root" if index == 1 else "dep"
        rows.append(f"{index}\t{form}\t{lemma}\t{pos}\t{pos}\t_\t{index - 1}\t{relation}\t_\t_\n")
    return "".join(rows) + "\n"
