import csv
import json
import shutil
import subprocess
import sys
import unicodedata
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from cznlg.corpora import read_outputs, read_rows
from cznlg.errors import InputError
from cznlg.evaluation import java
from cznlg.evaluation.overlap import bleu, segments
from cznlg.evaluation.ptb import ptb_words
from cznlg.evaluation.scores import METRICS, bleu_by_mr, score, score_systems
from cznlg.evaluation.significance import paired_bootstrap, sign_test
from cznlg.text import normalize

needs_coco = pytest.mark.skipif(not find_spec("pycocoevalcap"), reason="no pycocoevalcap")
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="no Java")

# BLEU, NIST, METEOR, ROUGE-L and CIDEr by e2e-metrics.
OFFICIAL = {
    "e2e-tgen.tsv": (65.93, 8.6094, 44.83, 68.50, 2.2338),
    "e2e-slug.tsv": (66.19, 8.6130, 44.54, 67.72, 2.2615),
    "e2e-tuda.tsv": (56.57, 7.4544, 45.29, 66.14, 1.8206),
    "e2e-harv.tsv": (64.96, 8.5268, 43.86, 68.72, 2.0850),
    "cs-restaurant-weak-system.txt": (21.14, 4.4940, 22.54, 41.41, 2.0362),
}
OUTPUTS = ["Vlak do Žďáru jede v pět hodin.", "Jízdenka stojí sto korun."]
REFERENCES = [
    ["Vlak do Žďáru odjíždí v pět hodin.", "Do Žďáru to jede v pět."],
    ["Jízdenka stojí rovných sto korun."],
]

WORDS = ["a", "b", "the", "The", "kůň", "Kůň", "3.5", "1-2", ".5", "5,", "it's", "end.", "&amp;"]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
filled = texts.filter(bool)
corpora = st.lists(st.tuples(texts, st.lists(filled, min_size=1, max_size=3)), min_size=1)
quick = settings(max_examples=60, deadline=None, derandomize=True)


def fast(outputs, references, **options):
    return score(outputs, references, meteor=False, **options)


@pytest.fixture(scope="module")
def published(shared):
    e2e = read_rows(shared / "e2e/testset_w_refs.csv")
    czech = read_rows(shared / "cs-restaurant/test.json")
    systems = {}
    for name in OFFICIAL:
        rows = e2e if name.startswith("e2e") else czech
        found = read_outputs(shared.parent / "expected" / name, rows)
        systems[name] = found.texts, [[row.text for row in group] for group in found.groups]
    return systems


@pytest.fixture(scope="module")
def meteor():
    with java.meteor_scorer() as scorer:
        yield lambda outputs, references: scorer(segments(outputs, references).ptb)


@pytest.mark.parametrize("name", OFFICIAL)
def test_scores_match_the_official_suite(published, name):
    scores, (bleu_, nist, _, rouge_l, cider) = fast(*published[name]), OFFICIAL[name]
    assert (scores.bleu, scores.rouge_l) == pytest.approx((bleu_, rouge_l), abs=0.05)
    assert (scores.nist, scores.cider) == pytest.approx((nist, cider), abs=0.01)


@needs_coco
@needs_java
@pytest.mark.parametrize("name", OFFICIAL)
def test_meteor_matches_the_official_suite(published, meteor, name):
    value, statistics = meteor(*published[name])
    assert value == pytest.approx(OFFICIAL[name][2], abs=0.05)
    assert METRICS["meteor"].of(statistics) == pytest.approx(value)


@needs_coco
@needs_java
def test_meteor_takes_perfect_empty_and_odd_outputs(meteor):
    references = [["the train leaves at five"], ["a ticket costs ten crowns"]]
    assert meteor([text for [text] in references], references)[0] == pytest.approx(100)
    assert meteor(["", "."], references)[0] == 0
    value, statistics = meteor(["the train leaves at five", "||| tickets cost |||"], references)
    assert 0 < value < 100
    assert METRICS["meteor"].of(statistics) == pytest.approx(value)


def test_without_java_meteor_is_skipped_with_the_reason(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    scores = score(OUTPUTS, REFERENCES)
    assert scores.meteor is None
    assert "METEOR was skipped" in scores.notes[0]
    with pytest.raises(InputError, match="METEOR needs"):
        score(OUTPUTS, REFERENCES, meteor=True)


@needs_coco
@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_broken_java_is_reported_and_does_not_hang(monkeypatch, tmp_path):
    (tmp_path / "java").write_text("#!/bin/sh\necho no runtime found >&2\nexit 1\n")
    (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    scores = score(OUTPUTS, REFERENCES)
    assert scores.meteor is None
    assert "no runtime found" in scores.notes[0]


def test_spice_is_skipped_where_it_cannot_run(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    scores = fast(OUTPUTS, REFERENCES, spice=True)
    assert scores.spice is None
    assert "SPICE was skipped" in scores.notes[0]


@quick
@given(corpora)
def test_bleu_and_chrf_are_those_of_sacrebleu(corpus):
    outputs, references = zip(*corpus, strict=True)
    streams = list(zip_longest(*references))
    scores, peer = fast(outputs, references), sacrebleu.BLEU(lowercase=True)
    assert scores.bleu == pytest.approx(peer.corpus_score(outputs, streams).score)
    assert scores.signature == str(peer.get_signature())
    assert scores.bleu == bleu(outputs, references)
    assert scores.chrf == pytest.approx(sacrebleu.CHRF().corpus_score(outputs, streams).score)


@needs_coco
@quick
@given(corpora)
def test_rouge_and_cider_are_those_of_the_coco_scorers(corpus):
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.rouge.rouge import Rouge

    ours = {i: [" ".join(ptb_words(text))] for i, (text, _) in enumerate(corpus)}
    theirs = {i: [" ".join(ptb_words(r)) for r in refs] for i, (_, refs) in enumerate(corpus)}
    scores = fast(*zip(*corpus, strict=True))
    assert scores.rouge_l == pytest.approx(100 * Rouge().compute_score(theirs, ours)[0])
    assert scores.cider == pytest.approx(Cider().compute_score(theirs, ours)[0])


@needs_coco
@needs_java
@pytest.mark.parametrize(
    ("file", "differences"),
    [
        ("e2e/testset_w_refs.csv", 0),
        ("cs-restaurant/test.csv", 0),
        ("coco/captions_val2017.json", 6),
    ],
)
def test_words_are_split_as_by_the_stanford_tokenizer(shared, file, differences):
    from pycocoevalcap.tokenizer import ptbtokenizer

    with (shared / file).open(encoding="utf-8") as source:
        records = json.load(source)["annotations"] if "coco" in file else csv.DictReader(source)
        lines = [normalize(r.get("ref") or r.get("text") or r["caption"]) for r in records]
    jar = Path(ptbtokenizer.__file__).with_name(ptbtokenizer.STANFORD_CORENLP_3_4_1_JAR)
    tool = ["edu.stanford.nlp.process.PTBTokenizer", "-preserveLines", "-lowerCase"]
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", jar, *tool]
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8")
    different = [
        line
        for line, split in zip(lines, done.stdout.splitlines(), strict=True)
        if ptb_words(line) != [w for w in split.split() if w not in ptbtokenizer.PUNCTUATIONS]
    ]
    assert len(different) <= differences, different[:5]


def test_mrs_may_have_different_numbers_of_references():
    scores = fast([texts[-1] for texts in REFERENCES], REFERENCES)
    assert (scores.bleu, scores.chrf, scores.rouge_l) == pytest.approx((100, 100, 100))
    assert "nrefs:var" in scores.signature


def test_a_blank_reference_is_no_reference():
    short = ["Vlak.", OUTPUTS[1]]  # a blank would be the closest in length
    assert fast(short, [["", *REFERENCES[0]], [*REFERENCES[1], " "]]) == fast(short, REFERENCES)


def test_an_output_without_any_reference_is_left_out_with_a_note():
    scores = fast(["Navíc.", *OUTPUTS], [[""], *REFERENCES], groups="abc")
    assert scores.bleu == fast(OUTPUTS, REFERENCES).bleu
    assert scores.bleu_by_mr == bleu_by_mr(OUTPUTS, REFERENCES, "bc")
    assert "no reference: 1" in scores.notes[0]
    with pytest.raises(InputError, match="no references"):
        fast(["a"], [[" "]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("references", [REFERENCES, [["."], ["."]]])
def test_empty_outputs_score_zero(references):
    s = fast(["", " "], references, groups="ab")
    assert (s.bleu, s.chrf, s.nist, s.rouge_l, s.cider, s.bleu_by_mr) == (0,) * 6


def test_a_count_mismatch_gives_both_counts():
    with pytest.raises(InputError, match="3 outputs for 2"):
        fast([*OUTPUTS, "a"], REFERENCES)
    with pytest.raises(InputError, match="list of references"):
        bleu(OUTPUTS, OUTPUTS)


def test_combining_accents_score_as_composed_letters():
    combining = [unicodedata.normalize("NFD", text) for text in OUTPUTS]
    assert fast(combining, REFERENCES) == fast(OUTPUTS, REFERENCES)


def test_a_frequent_mr_counts_once_in_bleu_by_mr():
    outputs, references = ["na shledanou"] * 9 + ["jiný"], [["na shledanou"]] * 9 + [["dobrý den"]]
    assert bleu_by_mr(outputs, references, "aaaaaaaaab") == pytest.approx(50)


@pytest.fixture(scope="module")
def runs():
    """Systems that get 0, 19, 20, 21 and 40 of 40 texts right; 19 and 21 get other ones than 20."""
    right = [f"train {n} leaves at five" for n in range(40)]
    hits = {0: (), 19: range(21, 40), 20: range(20), 21: range(19, 40), 40: range(40)}
    systems = [
        [t if n in h else "no idea at all" for n, t in enumerate(right)] for h in hits.values()
    ]
    return dict(zip(hits, score_systems(systems, [[t] for t in right], meteor=False), strict=True))


@pytest.mark.parametrize("metric", ["bleu", "chrf", "nist", "rouge_l", "cider"])
def test_the_bootstrap_tells_a_real_gap_from_chance(runs, metric):
    real = paired_bootstrap(runs[20], runs[40], metric, samples=200)
    assert real.difference == pytest.approx(getattr(runs[40], metric) - getattr(runs[20], metric))
    assert 0 < real.low < real.difference < real.high
    assert real.p < 0.05
    assert paired_bootstrap(runs[20], runs[21], metric, samples=200).p > 0.3
    assert paired_bootstrap(runs[20], runs[20], metric, samples=200).p == 1


def test_the_bootstrap_repeats_with_its_seed(runs):
    a, b, c = (paired_bootstrap(runs[20], runs[21], samples=50, seed=s) for s in (1, 1, 2))
    assert a == b != c


def test_one_lucky_training_seed_is_not_significant(runs):
    baseline = [runs[20]] * 3
    assert paired_bootstrap(baseline, [runs[40], runs[40], runs[0]], samples=200).p > 0.2
    assert paired_bootstrap(baseline, [runs[40]] * 3, samples=200).p < 0.05


def test_the_bootstrap_refuses_what_cannot_be_paired(runs):
    with pytest.raises(InputError, match="2 and 40 segments"):
        paired_bootstrap(runs[20], fast(OUTPUTS, REFERENCES))
    with pytest.raises(InputError, match="choose from bleu, chrf"):
        paired_bootstrap(runs[20], runs[21], "meteor")


def test_the_sign_test_is_exact_and_two_sided():
    assert sign_test(9, 1) == sign_test(1, 9) == 22 / 1024
    assert sign_test(5, 5) == sign_test(0, 0) == 1
    assert sign_test(900, 800) == pytest.approx(0.0163, abs=0.0005)
