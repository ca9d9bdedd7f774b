"""Required and forbidden words through `generate`, on tiny random models."""

import random
import re
import unicodedata

import pytest
import torch
from tiny_models import bpe as bpe
from tiny_models import causal as causal
from tiny_models import generate, has, written
from tiny_models import systems as systems

import cznlg
from cznlg import InputError, RequiredWords

SEARCHES = {
    "greedy": {},
    "beams": {"num_beams": 3, "num_return_sequences": 3},
    "sampling": {"do_sample": True, "top_k": 0, "num_return_sequences": 3},
    "narrow sampling": {"do_sample": True, "top_k": 2, "top_p": 0.3, "temperature": 0.5},
    "beam sampling": {"do_sample": True, "num_beams": 2},
    "other processors": {"no_repeat_ngram_size": 1, "min_new_tokens": 5, "repetition_penalty": 2.0},
}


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
