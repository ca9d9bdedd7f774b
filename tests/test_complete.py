"""Required and forbidden words through `generate`, on tiny random models and on real ones."""

import random
import re
import shutil
import unicodedata

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

import cznlg
from cznlg import InputError, RequiredWords

CORPUS = [
    "the dog runs in a park , and the dogs ran to a party . A cat sat on the mat !",
    "an art class is in the middle of town , so the mice eat ice cream at 5 or 20 .",
    "Karlín je čtvrť a z Karlína jde pes do města . Dr. Smith said yes; none came: no?",
    "R&D (it's x=1) [sic] C++",
]
SEARCHES = {
    "greedy": {},
    "beams": {"num_beams": 3, "num_return_sequences": 3},
    "sampling": {"do_sample": True, "top_k": 0, "num_return_sequences": 3},
    "narrow sampling": {"do_sample": True, "top_k": 2, "top_p": 0.3, "temperature": 0.5},
    "beam sampling": {"do_sample": True, "num_beams": 2},
    "other processors": {"no_repeat_ngram_size": 1, "min_new_tokens": 5, "repetition_penalty": 2.0},
}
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


@pytest.fixture(scope="module")
def folder(causal, tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal")
    for part in causal:
        part.save_pretrained(folder)
    return folder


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


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("name", ["causal", "t5", "no added space", "bytes", "bart"])
def test_each_row_of_a_batch_has_its_own_words_and_no_forbidden_one(systems, name, search):
    required, forbidden = [["dog", "run"], ["ice cream"], []], [["a"], ["dog", "the"], ["mouse"]]
    words = RequiredWords(systems[name][1], required, forbidden, max_new_tokens=18)
    texts = generate(systems[name], words, ["a", "the cat sat on", "so"], **SEARCHES[search])
    for i, text in enumerate(texts):
        row = i * 3 // len(texts)
        assert all(has(word, text) for word in required[row]), text
        assert not any(has(word, text) for word in forbidden[row]), text
        assert "\ufffd" not in text


@pytest.mark.parametrize("name", ["causal", "t5", "bytes"])
def test_any_length_that_is_accepted_is_enough(systems, name):
    pool = [
        "ice",
        "ice cream",
        "cream",
        "art",
        "party",
        "5",
        "20",
        "Karlín",
        "čtvrť",
        "C++",
        "a",
        "in a",
    ]
    rng, accepted = random.Random(name), 0
    for _ in range(25):
        chosen = rng.sample(pool, 5)
        required, forbidden = chosen[: rng.randint(1, 3)], chosen[3:]
        options = {"max_new_tokens": rng.randint(1, 24), "sentence": rng.random() < 0.5}
        try:
            words = RequiredWords(
                systems[name][1], required, forbidden, detectors=["exact"], **options
            )
        except InputError as error:
            assert re.search("tokens are needed|forbidden", str(error))
            continue
        accepted += 1
        for text in generate(systems[name], words, do_sample=True, top_k=0, num_return_sequences=4):
            assert words.problems(text) == [], (text, options)
            assert all(word.lower() in text.lower() for word in required)
    assert accepted >= 8


def test_the_words_may_fill_the_whole_length(causal):
    words = RequiredWords(causal[1], ["dog", "park"], max_new_tokens=2)
    assert sorted(generate(causal, words)[0].split()) in (["dog", "park"], ["dogs", "park"])


@pytest.mark.parametrize("name", ["causal", "bytes"])
@pytest.mark.parametrize("form", ["Karlín", "Karlína", "Karlíně"])
def test_a_form_that_is_a_prefix_of_another_is_accepted_and_so_is_the_other(systems, name, form):
    script = f" je z {form} pes"
    assert written(systems[name], script, ["Karlín"], lang="cs") == script


@pytest.mark.parametrize("name", ["causal", "bytes"])
@pytest.mark.parametrize("script", [" to a party", " art|ist", " art|-class"])
def test_a_word_inside_another_is_not_a_mention(systems, name, script):
    text = written(systems[name], script, ["art"], detectors=["exact"])
    assert text.startswith(script.replace("|", "")) and has("art", text)


def test_a_word_that_was_steered_to_is_not_grown_into_another(causal):
    [art], [cat], [more] = map(causal[1].encode, (" art", " cat", "s"))

    def nearly(input_ids, scores):
        scores = torch.zeros_like(scores)
        if input_ids[0, -1] == art:
            scores[0, more] = 50
        scores[0, cat], scores[0, art] = 20, 19
        return scores

    words = RequiredWords(causal[1], ["art"], max_new_tokens=20, detectors=["exact"])
    assert generate(causal, words, before=[nearly])[0].startswith(" cat art cat")


def test_forbidding_a_word_leaves_the_words_that_contain_it(systems):
    assert written(systems["causal"], " to a party", [], ["art"]) == " to a party"
    assert written(systems["bytes"], " an artist", [], ["art"]) == " an artist"
    words = RequiredWords(systems["causal"][1], ["artist"], ["art"], max_new_tokens=12)
    assert "artist" in generate(systems["causal"], words)[0]


@pytest.mark.parametrize("name", ["causal", "bytes"])
@pytest.mark.parametrize(
    ("word", "script"),
    [
        ("dog", " the dogs sat"),
        ("dog", " the d|o|g sat"),
        ("dog", " the (DOG) sat"),
        ("run", " he ran"),
        ("ice cream", " eat ice cream"),
        ("čtvrť", " je ČTVRŤ a"),
        ("čtvrť", unicodedata.normalize("NFD", " je čtvrť a")),
    ],
)
def test_a_forbidden_word_is_kept_out_however_it_is_spelt(systems, name, word, script):
    assert has(word, written(systems[name], script))
    assert not has(word, written(systems[name], script, [], [word]))


def test_a_forbidden_phrase_cannot_hide_in_a_required_one(causal):
    text = written(causal, " eat ice cream class", ["ice cream"], ["cream class"])
    assert has("ice cream", text) and not has("cream class", text)


def test_free_text_may_have_numbers_placeholders_and_several_sentences(causal):
    script = " the dog ran 20 or 5 X-name. Not so!\nnone came"
    assert written(causal, script, ["dog"], ["cat"], length=60) == script


def test_scores_are_left_alone_once_the_words_are_said(causal):
    words, ids = (
        RequiredWords(causal[1], ["dog"], max_new_tokens=30),
        causal[1].encode("so the dog sat"),
    )
    scores = torch.randn(1, len(causal[1]))
    for end in range(len(ids) - 3, len(ids) + 1):
        steered = words(torch.tensor([ids[:end]]), scores)
    changed = (steered != scores)[0].nonzero()[:, 0].tolist()
    assert all("\ufffd" in causal[1].decode([token]) for token in changed)


@pytest.mark.parametrize("search", ["greedy", "beams", "sampling"])
def test_a_phrase_of_four_words_lands_inside_the_text(causal, search):
    words = RequiredWords(causal[1], ["in the middle of"], max_new_tokens=30)
    for text in generate(causal, words, **SEARCHES[search]):
        assert re.search(r"\w.* in the middle of\b.*\w", text, re.S), text


def test_the_five_best_texts_are_distinct(causal):
    for sentence in (False, True):
        words = RequiredWords(causal[1], ["dog"], max_new_tokens=12, sentence=sentence)
        assert len(set(generate(causal, words, num_beams=5, num_return_sequences=5))) == 5
    lines = cznlg.complete(causal, "the cat", ["dog"], n_best=5)
    assert len({line.text for line in lines}) == 5 and all(has("dog", line.new) for line in lines)


@pytest.mark.parametrize(
    "value",
    [
        "R&D",
        "x=1",
        "it's",
        "cat, mat",
        "art (sic)",
        "[sic]",
        "yes or no",
        "none",
        "no",
        "C++",
        "20",
        "Dr. Smith",
        "</s>",
        "X-ray",
        "😀",
    ],
)
def test_a_value_with_odd_characters_stays_one_value(causal, value):
    [line] = cznlg.complete(causal, "the cat", [value], detectors=["exact"], beams=1)
    assert line.ok and value in line.new


def test_combining_accents_give_the_same_result_as_composed_letters(causal):
    apart = [unicodedata.normalize("NFD", text) for text in ("z města", "Karlín", "čtvrť")]
    expected = cznlg.complete(causal, "z města", ["Karlín"], ["čtvrť"], lang="cs")
    assert cznlg.complete(causal, apart[0], apart[1:2], apart[2:], lang="cs") == expected
    assert "Karlín" in expected[0].new


def test_words_in_the_prompt_do_not_count_and_its_last_word_does_not_grow(causal):
    words = RequiredWords(causal[1], ["dog"], ["cat"], max_new_tokens=8)
    for text in generate(causal, words, ["dog cat"], do_sample=True, num_return_sequences=20):
        assert has("dog", text) and not text[0].isalnum()


def test_a_processor_serves_many_calls_even_when_one_continues_another(causal):
    model, tokenizer = causal
    words = RequiredWords(tokenizer, ["dog"], max_new_tokens=6)
    assert generate(causal, words) == generate(causal, words)
    assert all(has("dog", text) for text in generate(causal, words, ["a", "so the"], num_beams=2))
    ids = torch.tensor([tokenizer.encode("the cat")])
    for _ in range(3):
        size, ids = ids.shape[1], model.generate(ids, logits_processor=[words], max_new_tokens=6)
        assert has("dog", tokenizer.decode(ids[0, size:].clamp(max=len(tokenizer) - 1)))


def test_none_of_several_ends_comes_early_and_each_may_come_later(causal):
    ends = [1, *causal[1].encode("\n")]
    words = RequiredWords(causal[1], ["dog"], max_new_tokens=20, eos_token_id=ends)
    for end in ends:

        def insist(input_ids, scores, end=end):
            return scores.index_fill(1, torch.tensor([end]), 200.0)

        [text] = generate(causal, words, before=[insist], eos_token_id=ends)
        assert re.search(r"dog\w*\n?$", text)


def test_a_sentence_ends_at_its_full_stop_but_not_inside_a_number_or_a_title(causal):
    script = " the dog met Dr. Smith at 5.20 in town."
    assert written(causal, script + " A cat", ["dog"], sentence=True, length=60) == script
    assert written(causal, " the dog ran\nSo", ["dog"], sentence=True) == " the dog ran."


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (' said "a dog ran.', 'So said "a dog ran."'),
        (' a dog ran," he said.', "So a dog ran, he said."),
        (" a dog met Mr. T.", "So a dog met Mr. T."),
        (" a (dog ran,", "So a (dog ran.)"),
    ],
)
def test_a_line_has_its_quotes_closed_and_a_full_stop(causal, script, line):
    model, tokenizer = causal
    steps = iter(tokenizer.encode(script))

    def insist(module, inputs, logits):
        return logits.index_fill(2, torch.tensor([next(steps, 1)]), 200.0)

    with model.lm_head.register_forward_hook(insist):
        assert cznlg.complete(causal, "So", ["dog"], beams=1)[0].text == line


def test_a_lexicon_gives_synonyms_and_a_detector_any_phrases(causal, tmp_path):
    lexicon = tmp_path / "lexicon.toml"
    lexicon.write_text('[slots.pet]\nkind = "word"\nvalues = { hound = ["hound", "dog"] }\n')
    assert written(causal, " the dogs", ["hound"], lexicon=lexicon) == " the dogs"
    cznlg.detector("backwards")(lambda query: [query.value[::-1]])
    assert written(causal, " the dog", ["god"], detectors=["backwards"]) == " the dog"
    assert written(causal, " the mice", ["mouse"], detectors=["lemma"]) == " the mice"


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("causal", (["dog", "in the middle of"],), "at least 5 new tokens are needed, and 4 are"),
        ("causal", ([["dog"], ["in the middle of town"]],), "Row 2: "),
        ("causal", (["dog"], ["dog"]), "'dog' is required, but saying it is forbidden"),
        ("causal", (["ice cream"], ["ice"]), "saying it is forbidden"),
        ("causal", ("dog",), "a list of strings"),
        ("causal", ([" "],), "1 to 200 characters"),
        ("causal", ([["a"], ["b"]], [["c"], ["d"], ["e"]]), "2 lists of required words and 3"),
        ("t5", (["žena"],), "cannot spell 'žena': it has no ž"),
    ],
)
def test_constraints_that_cannot_be_met_are_an_error(systems, name, words, message):
    with pytest.raises(InputError, match=message):
        RequiredWords(systems[name][1], *words, max_new_tokens=4)


def test_lists_of_words_must_match_the_batch(causal):
    with pytest.raises(InputError, match="2 lists of words for 3 sequences"):
        generate(causal, RequiredWords(causal[1], [["a"], ["dog"]], max_new_tokens=4), "abc")


def test_the_command_prints_one_finished_line_that_starts_with_the_prompt(run, folder):
    command = [
        "complete",
        folder,
        "--prompt",
        "so\nThe cat ",
        "--mention",
        "dog",
        "--mention",
        "run",
    ]
    status, out, _ = run(*command)
    assert status == 0 and re.fullmatch(r"The cat\b.*[.!?]\W*\n", out)
    assert has("dog", out) and has("run", out)
    assert out.removeprefix("The cat").strip() == run(*command, "--no-echo")[1].strip()
    assert run(*command, "--seed", 1)[1] == run(*command, "--seed", 1)[1] != out


def test_a_chat_model_answers_the_prompt(causal, monkeypatch):
    monkeypatch.setattr(causal[1], "chat_template", "{{ messages[0].content }}<stop>")
    [line] = cznlg.complete(causal, "the cat sat", ["dog"])
    assert line.text == line.new and has("dog", line.text)
    assert cznlg.complete(causal, "the cat sat", ["dog"], chat=False)[0].text.startswith(
        "the cat sat"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "at least one --mention"),
        (["--mention", "in the middle of", "--max-new-tokens", 2], "tokens are needed"),
        (["--mention", "dog", "--max-new-tokens", 500], "takes 160 tokens"),
        (["--mention", "dog", "--beams", 0], "beams must be"),
        (["--mention", "dog", "--temperature", "nan"], "temperature must be"),
        (["--mention", "dog", "--detector", "guess"], "Unknown detector"),
        (["--mention", "Karl\udcedn"], "not UTF-8"),
        (["--mention", "dog", "--chat"], "no chat template"),
        (["--mention", "dog", "--prompt", " "], "prompt is empty"),
    ],
)
def test_bad_usage_is_one_message_and_status_2(run, folder, options, message):
    status, out, err = run("complete", folder, "--prompt", "a", *options)
    assert (status, out) == (2, "") and message in err


def test_a_text_that_misses_its_words_is_an_empty_line_and_status_1(run, folder, tmp_path):
    hurried = shutil.copytree(folder, tmp_path / "hurried")
    transformers.GenerationConfig(max_time=1e-9).save_pretrained(hurried)
    status, out, err = run("complete", hurried, "--prompt", "a", "--mention", "in the middle of")
    assert (status, out) == (1, "\n") and "missing 'in the middle of'" in err


def test_a_folder_that_is_no_model_is_status_2(run, tmp_path):
    status, _, err = run("complete", tmp_path, "--prompt", "a", "--mention", "dog")
    assert status == 2 and "not a model folder" in err


def test_a_real_model_puts_a_phrase_inside_a_sentence_and_spells_czech(hub):
    from cznlg.completion.lines import load_model

    gpt2 = load_model("openai-community/gpt2")
    [line] = cznlg.complete(gpt2, "Last night my neighbour", ["in the middle of"], beams=1)
    assert re.fullmatch(r".*\w.* in the middle of .*\w[.!?]", line.new), line
    [line] = cznlg.complete(gpt2, "Bydlím v", ["Žižkov"], lang="cs", beams=1, max_new_tokens=20)
    assert "Žižkov" in line.new and "\ufffd" not in line.new
