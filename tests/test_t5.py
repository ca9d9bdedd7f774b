import json
import os
import subprocess
import sys
import weakref

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_t5 import save_tiny, spelling_tokenizer

import cznlg
from cznlg import InputError, parse_mr
from cznlg.decoding.automaton import FORBIDDEN
from cznlg.decoding.subword_guard import SubwordGuard
from cznlg.mentions import Domain, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.models import caches
from cznlg.models.attention import mix_with
from cznlg.models.hub import from_hub
from cznlg.models.precision import for_decoding, training_precision
from cznlg.models.pretrained import build_t5
from cznlg.realization.subwords import Subwords
from cznlg.settings import preset
from cznlg.text import tokenize

KINDS = ("t5", "flan", "mt5", "byt5")
PIECES = "▁art ▁p art y ist ▁run ▁ran s ning ▁ . , - 2"
QUICK = {"fewest_steps": 4, "batch": 4, "progress": False}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return {kind: save_tiny(tmp_path_factory.mktemp(kind), kind) for kind in KINDS}


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    file = tmp_path_factory.mktemp("scenes") / "scenes.jsonl"
    pairs = [(a, b) for a in ("dog", "cat", "artist") for b in ("run", "wash", "sit", "jump")]
    rows = [{"concept_set": f"{a}#{b}", "scene": [f"the {a}s {b} ."]} for a, b in pairs]
    file.write_text("\n".join(map(json.dumps, rows)))
    return file


@pytest.fixture(scope="module")
def trained(tiny, scenes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5-model") / "model"
    return folder, cznlg.train(scenes, folder, model=tiny["t5"], **QUICK)


def largest_logit_difference(name):
    torch.manual_seed(0)
    ours, theirs = build_t5(preset(model=name), []).eval(), from_hub("AutoModelForSeq2SeqLM", name)
    # Long enough for distances that share a bucket.
    source, tokens = torch.randint(3, 100, (2, 40)), torch.randint(3, 100, (2, 25))
    source[1, 30:] = 0
    rows = torch.stack([source, torch.randint(3, source.shape) * (source > 0)], -1)
    with torch.no_grad():
        expected = theirs(source, source > 0, tokens).logits
        return float((ours(rows, tokens, torch.randint(3, (2, 25, 2))) - expected).abs().max())


@pytest.mark.parametrize("kind", KINDS)
def test_before_training_the_logits_are_those_of_transformers(tiny, kind):
    assert largest_logit_difference(tiny[kind]) < 1e-4


@pytest.mark.parametrize("name", ["google-t5/t5-small", "google/flan-t5-small"])
def test_so_are_those_of_the_published_models(hub, name):
    assert largest_logit_difference(name) < 1e-3


def test_training_leaves_the_decoders_language_model_as_it_was(tiny, trained):
    before = build_t5(preset(model=tiny["t5"]), []).state_dict()
    after = trained[1].network.state_dict()
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {"layers.0.feed.0.weight", "layers.3.cross.flag_values"} <= changed
    assert not changed & {"embed.weight", "layers.2.feed.0.weight", "layers.3.attend.out.weight"}


@pytest.mark.parametrize("search", ["beam", "consensus", "grid", "constrained"])
def test_a_barely_trained_model_still_says_words_that_it_never_saw(trained, search):
    # In one batch, whose inputs have different numbers of hypotheses.
    mrs = ["zebra#swim", "fox#hop#log"]
    outputs = cznlg.load(trained[0], search=search, beam=2).generate_all(mrs)
    for mr, (output,) in zip(mrs, outputs, strict=True):
        assert output.ok
        assert {each.value for each in output.mentions} == {*mr.split("#")}


def test_a_saved_model_writes_what_the_trained_one_does_without_its_base(trained, run):
    folder, generator = trained
    status, out, _ = run("generate", folder, "dog#run")
    assert (status, out) == (0, generator.generate("dog#run").text + "\n")


def test_cores_that_divide_a_batch_write_what_one_core_does(trained):
    mrs = [
        f"{a}#{b}" for a in ("dog", "cat", "artist", "fox") for b in ("run", "sit", "wash", "eat")
    ]
    cores, texts = torch.get_num_threads(), []
    for count, beam in ((1, 1), (2, 1), (1, 20), (2, 20)):  # Halves of a batch; two batches.
        torch.set_num_threads(count)
        texts.append([each[0].text for each in cznlg.load(trained[0], beam=beam).generate_all(mrs)])
        assert torch.get_num_threads() == count
    torch.set_num_threads(cores)
    assert texts[::2] == texts[1::2]


def test_byt5_trains_on_czech_and_inflected_values_count(tiny, tmp_path):
    cznlg.train("sample", tmp_path / "m", model=tiny["byt5"], share=0.1, **QUICK)
    output = cznlg.load(tmp_path / "m", beam=1).generate("inform(name=Žofín,area=Plzeň)")
    assert output.ok
    assert "Žofín" in output.text


def test_a_tokenizer_that_cannot_spell_the_corpus_is_refused(tiny, tmp_path, run):
    status, _, err = run(
        "train", "--data", "sample", "--model", tiny["t5"], "--out", tmp_path / "m"
    )
    assert status == 2
    assert "cannot spell" in err
    assert "ř" in err


def test_so_is_an_mr_that_it_cannot_spell(trained):
    with pytest.raises(InputError, match="lacks ř"):
        trained[1].generate("dog#řeka")


def test_settings_of_the_small_models_are_refused(tiny):
    with pytest.raises(InputError, match="'mode' is for the models mf and tgen"):
        preset(model=tiny["t5"], mode="lemma-tag")


@pytest.mark.parametrize("kind", ["static", "merged", "scalar", "shared"])
def test_each_ablation_trains_saves_and_loses_just_its_distinction(tiny, scenes, tmp_path, kind):
    cznlg.train(
        scenes, tmp_path / "m", model=tiny["t5"], flag_kind=kind, scratch=True, width=16, **QUICK
    )
    network = cznlg.load(tmp_path / "m").network
    source, tokens = torch.tensor([[[5, 1], [6, 0]]]), torch.tensor([[0]])
    free, pending, met = (network(source, tokens, torch.tensor([[[f]]])) for f in range(3))
    assert torch.equal(free, pending) == (kind == "merged")
    assert torch.equal(pending, met) == (kind == "static")
    first, last = (layer.cross for layer in (network.decoder[0], network.decoder[-1]))
    assert hasattr(first, "flag_keys") == (kind != "scalar")
    assert kind == "scalar" or torch.equal(first.flag_keys, last.flag_keys) == (kind == "shared")


@pytest.mark.parametrize("most_copied", [0, 4096])
def test_steps_over_a_shortlist_equal_a_whole_pass_and_keep_each_inputs_tokens(
    tiny, most_copied, monkeypatch
):
    whole, cut = (build_t5(preset(model=tiny["flan"]), s).eval() for s in ([], [*range(20)]))
    source = torch.tensor([[[5, 1], [40, 0], [1, 0]], [[50, 1], [1, 0], [0, 0]]])
    # The first keeps its keys where they were written, and runs out of room for them.
    monkeypatch.setattr(caches, "_MOST_COPIED", most_copied)
    steps = cut.start(source, 2, [{60, 7}, ()])
    text = torch.randint(3, 20, (2, 70), generator=torch.Generator().manual_seed(0))
    with torch.no_grad():
        for tokens in text.T:
            chances = steps.step(tokens[:, None], torch.ones(2, 1, 1, dtype=torch.long))[:, 0]
            steps.select(torch.arange(2), torch.zeros(2, 1, dtype=torch.long))
        logits = whole(source, text, torch.ones(2, 70, 1, dtype=torch.long))[:, -1]
    for row, own in enumerate(([60, 40], [50])):
        columns = [*range(20), *own]
        assert steps.tokens[row, : len(columns)].tolist() == columns
        expected = logits[row, columns].log_softmax(-1)
        torch.testing.assert_close(chances[row, : len(columns)], expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ["t5", "flan"])
@pytest.mark.parametrize("precision", ["auto", "bf16"])
def test_fewer_bits_change_little_and_no_text_depends_on_its_batch(tiny, kind, precision):
    network = build_t5(preset(model=tiny[kind]), []).eval()
    fast, chooser = for_decoding(network, precision), torch.Generator().manual_seed(0)
    source = torch.randint(3, 100, (4, 6, 1), generator=chooser).expand(-1, -1, 2).clone()
    source[..., 1] = 1
    arguments = source, source[..., 0], torch.ones(4, 6, 1, dtype=torch.long)
    with torch.no_grad():
        exact, rough = network(*arguments), fast(*arguments)
        alone = fast(*(each[:1] for each in arguments))
    assert (rough - exact).norm() < 0.08 * exact.norm()
    assert (alone - rough[:1]).norm() < 0.1 * (rough - exact)[:1].norm()


def test_int8_products_leave_no_telemetry_behind(tmp_path):
    program = "import torch; from cznlg.models.int8 import Int8; Int8(torch.eye(8))(torch.eye(8))"
    # A bare environment, as ONNX Runtime also keeps quiet where it sees that it runs in CI.
    bare = {"HOME": str(tmp_path), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    subprocess.run([sys.executable, "-c", program], env=bare, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("frozen", [False, True])
def test_training_only_the_active_units_gives_the_dense_result_and_gradients(tiny, frozen):
    feed = build_t5(preset(model=tiny["t5"]), []).encoder[0].feed.requires_grad_(not frozen)
    x = torch.randn(3, 5, feed[0].in_features, generator=torch.Generator().manual_seed(0))
    x[0, 0] = x[-1, -1] = 0  # Rows with no active unit.
    inputs = [each for each in (x.requires_grad_(), *feed.parameters()) if each.requires_grad]
    sparse, dense = (feed.train(training)(x) for training in (True, False))
    assert feed.sparse
    torch.testing.assert_close(
        (sparse, torch.autograd.grad((sparse * x).sum(), inputs)),
        (dense, torch.autograd.grad((dense * x).sum(), inputs)),
    )


@pytest.fixture(scope="module")
def words():
    return Subwords.of(spelling_tokenizer(), 0, 1)


@pytest.fixture(scope="module")
def concepts():
    return Domain(load_lexicon("en", [packaged_lexicon("commongen")]))


def tokens_of(words, pieces):
    return [words.tokenizer.token_to_id(piece) for piece in pieces.split()]


@pytest.mark.parametrize(
    ("concept", "pieces", "flags"),
    [
        ("run", "▁the ▁ran .", [1, 1, 2, 2]),
        ("run", "▁ r a n ▁a", [1, 1, 1, 1, 2, 2]),
        ("art", "▁a ▁p art y", [0, 0, 0, 0, 0]),
        ("art", "▁art ist ▁art", [1, 2, 1, 2]),
        ("washing machine", "▁wash ing ▁machine s", [1, 1, 1, 2, 2]),
    ],
)
def test_flags_follow_words_however_they_are_split(words, concepts, concept, pieces, flags):
    guard = SubwordGuard(concepts.tracker(parse_mr(f"dog#{concept}")), words, enforce=False)
    place = [each.value for each in guard.tracker.constraints].index(concept)
    assert [each[place] for each in guard.training_flags(tokens_of(words, pieces))] == flags


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9))
def test_the_subword_guard_agrees_with_reading_the_text_and_can_finish_it(words, concepts, pieces):
    tracker, tokens = concepts.tracker(parse_mr("art#run")), tokens_of(words, " ".join(pieces))
    guard = SubwordGuard(tracker, words)
    node = guard.follow(0, tokens)
    may_end = guard.advance(node, words.end) != FORBIDDEN
    assert may_end == tracker.read(tokenize(words.text(tokens))).ok
    assert tracker.read(tokenize(words.text([*tokens, *guard.completion(node)]))).ok


def test_the_guard_refuses_another_number_but_not_the_start_of_the_right_one(words):
    guard = SubwordGuard(Domain(load_lexicon("en")).tracker(parse_mr("inform(count=25)")), words)
    assert guard.follow(0, tokens_of(words, "▁ 2 5 . </s>")) != FORBIDDEN
    for wrong in ("▁ 3", "▁ 2 ▁a", "▁ 2 5 0"):
        assert guard.follow(0, tokens_of(words, wrong)) == FORBIDDEN


def test_a_loop_is_cut_but_a_value_may_repeat_itself(words):
    guard = SubwordGuard(Domain(load_lexicon("en")).tracker(parse_mr("inform(count=777)")), words)
    for loop in ("<pad> ▁is ▁the ▁dog ▁the ▁dog", "<pad> ▁ 7 ▁ 7"):
        *written, last = tokens_of(words, loop)
        assert guard.loops(tuple(written), last)
    for fine in ("<pad> ▁the ▁dog ▁is ▁a ▁dog", "<pad> ▁ 7 7"):
        *written, last = tokens_of(words, fine)
        assert not guard.loops(tuple(written), last)


def test_training_in_bf16_gives_nearly_the_exact_gradients(tiny):
    network = build_t5(preset(model=tiny["t5"]), [])
    source = torch.randint(3, 100, (4, 6, 1), generator=torch.Generator().manual_seed(0))
    source = torch.cat([source, torch.ones_like(source)], -1)
    weights, gradients = network.encoder[0].attend.project.weight, []
    for precision in ("fp32", "bf16"):
        with training_precision(network.device, precision):
            logits = network(source, source[..., 0], torch.ones(4, 6, 1, dtype=torch.long))
        gradients += torch.autograd.grad(logits.float().logsumexp(-1).sum(), weights)
    exact, rough = gradients
    assert 0 < (rough - exact).norm() < 0.1 * exact.norm()


def test_an_attention_mask_is_freed_without_waiting_for_the_collector(tiny):
    mask = torch.zeros(1, 1, 2, 2)
    mix, alive = mix_with(build_t5(preset(model=tiny["t5"]), []).shape, mask), weakref.ref(mask)
    del mask, mix
    assert alive() is None
