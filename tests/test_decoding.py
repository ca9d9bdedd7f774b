import math
from collections import Counter

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import cznlg
from cznlg import parse_mr
from cznlg.decoding.consensus import agreement
from cznlg.decoding.guard import Guard
from cznlg.decoding.search import search
from cznlg.mentions import Domain, Lexicon, load_lexicon
from cznlg.mentions.lexicon_files import packaged_lexicon
from cznlg.models.attention import FlagAttention
from cznlg.models.network import Ensemble, Network
from cznlg.models.shape import Shape
from cznlg.models.stacking import stacked
from cznlg.models.tgen import Seq2Seq
from cznlg.models.transformer import Transformer
from cznlg.realization.vocabulary import END, START, Vocabulary, Word


class Scripted(Network):
    """Search's view of a model, from a function of the prefix. It records the flags it is fed."""

    def __init__(self, logits):
        super().__init__()
        self.anchor = torch.nn.Parameter(torch.zeros(1))
        self.logits, self.fed = logits, {}

    tokens = None

    def start(self, source, beam, needed):
        self.prefixes = [[()] for _ in source]
        return self

    def step(self, tokens, flags):
        self.prefixes = [
            [(*prefix, token) for prefix, token in zip(beam, row, strict=True)]
            for beam, row in zip(self.prefixes, tokens.tolist(), strict=True)
        ]
        for beam, rows in zip(self.prefixes, flags.tolist(), strict=True):
            for prefix, row in zip(beam, rows, strict=True):
                self.fed.setdefault(prefix[1:], row)
        logits = [[self.logits(prefix[1:]) for prefix in beam] for beam in self.prefixes]
        return torch.tensor(logits, dtype=torch.float).log_softmax(-1)

    def select(self, inputs, parents):
        pairs = zip(inputs.tolist(), parents.tolist(), strict=True)
        self.prefixes = [[self.prefixes[i][parent] for parent in row] for i, row in pairs]


def reciting(vocabulary, words):
    script = [*vocabulary.encode(words), END]

    def logits(prefix):
        wanted = script[min(len(prefix), len(script) - 1)]
        return [20.0 * (token == wanted) for token in range(len(vocabulary.tokens))]

    return Scripted(logits)


def blank(tracker):
    return torch.ones(1, len(tracker.constraints), 5, dtype=torch.long)


def fed_flags(domain, mr, text, tagged=False):
    """The flags that search feeds a model which writes this text."""
    words = [Word(each, each[:3], each[3:]) if tagged else Word(each) for each in text.split()]
    vocabulary = (Vocabulary.of_lemmas if tagged else Vocabulary.of_forms)(words)
    tracker = Domain(domain.lexicon, vocabulary.spellings).tracker(parse_mr(mr))
    network = reciting(vocabulary, words)
    best = search(network, blank(tracker), [Guard(tracker, vocabulary)], width=3)[0][0]
    assert vocabulary.decode(best.tokens) == tuple(words)
    return [network.fed[best.tokens[:end]] for end in range(len(best.tokens) + 1)]


@pytest.fixture(scope="module")
def restaurants():
    return Domain(load_lexicon("cs", [packaged_lexicon("cs-restaurant")]))


@pytest.mark.parametrize("folder", ["word-forms", "lemma-tag"])
def test_flags_built_step_by_step_equal_those_built_for_training(restaurants, folder):
    from cznlg.models.inventory import Inventory
    from cznlg.realization.sources import Sources
    from cznlg.settings import preset
    from cznlg.training.batches import Pair, TemplateTensors

    tagged = folder == "lemma-tag"
    mr = "inform(name='Zlatá hruška',kids_allowed=no,price_range=dont_care,food=Thai)"
    text = "Zlatá hruška má thajská jídla a není pro děti , pokud nezáleží na cenové kategorii ."
    words = tuple(Word(w, w[:3], w[3:]) if tagged else Word(w) for w in text.split())
    vocabulary = (Vocabulary.of_lemmas if tagged else Vocabulary.of_forms)(words)
    source = Sources(restaurants, preset(delexicalize=False))(parse_mr(mr))
    tensors = TemplateTensors([Pair(source, words)], restaurants, vocabulary, Inventory([], []))
    training = tensors.batch([0], torch.device("cpu"))[2][0].tolist()
    assert fed_flags(restaurants, mr, text, tagged) == training
    assert (training[0], training[-1]) == ([0, 1, 1, 1, 1], [0, 2, 2, 2, 2])


def english(detector):
    return Domain(Lexicon.model_validate({"lang": "en", "slots": {"a": {"detectors": [detector]}}}))


def test_a_plug_in_detector_flips_flags_in_decoding():
    cznlg.detector("doubled")(lambda query: [f"{query.value} {query.value}"])
    flags = fed_flags(english("doubled"), "inform(a=bye)", "say bye bye now")
    assert [row[1] for row in flags] == [1, 1, 1, 2, 2]


def test_the_stanza_detector_flips_flags_in_decoding(stanza_folder, monkeypatch):
    monkeypatch.setenv("CZNLG_STANZA", str(stanza_folder))
    flags = fed_flags(english("stanza"), "inform(a=child)", "the children ran")
    assert [row[1] for row in flags] == [1, 1, 2, 2]


def test_cheap_flag_attention_equals_the_papers_formula():
    torch.manual_seed(0)
    layer = FlagAttention(Shape(1, 1, width=16, heads=2))
    x, items, flags = torch.randn(3, 5, 16), torch.randn(3, 4, 16), torch.randint(3, (3, 5, 4))
    mask = torch.tensor([[1, 1, 1, 1], [1, 1, 0, 0], [1, 0, 0, 0]]).bool()[:, None, None]
    keys, values = layer.project(items).view(3, 4, 4, 8).transpose(1, 2).chunk(2, 1)
    # The target x source x width tensors, which the layer never builds.
    full_keys = keys[:, :, None] + layer.flag_keys[flags][:, None]
    full_values = values[:, :, None] + layer.flag_values[flags][:, None]
    queries = layer.query(x).view(3, 5, 2, 8).transpose(1, 2)
    scores = (queries[:, :, :, None] * full_keys).sum(-1) / math.sqrt(8)
    weights = scores.masked_fill(~mask, -math.inf).softmax(-1)
    expected = layer.out((weights[..., None] * full_values).sum(3).transpose(1, 2).flatten(2))
    cheap = layer(x, layer.memorize(items), *layer.places(mask.float().log(), flags))
    torch.testing.assert_close(cheap, expected)


@pytest.mark.parametrize("architecture", ["mf", "tgen"])
@pytest.mark.parametrize("beam", [2, 640])
@torch.no_grad()
def test_cached_steps_equal_a_whole_pass_after_reordering(architecture, beam):
    torch.manual_seed(0)
    model = Transformer(Shape(9, 11, 16)) if architecture == "mf" else Seq2Seq(9, 11, 16, 0.1)
    model.eval()
    source = torch.randint(1, 9, (2, 3, 5))
    source[1, 2] = 0
    flags = torch.randint(3, (1, 3, 3))
    steps = model.start(source, beam)
    steps.step(torch.full((2, 1), START), flags[:, :1].expand(2, 1, 3))
    steps.select(torch.tensor([0, 1]), torch.zeros(2, 2, dtype=torch.long))
    steps.step(torch.tensor([[3, 4], [5, 6]]), flags[:, 1:2].expand(2, 2, 3))
    steps.select(torch.tensor([1]), torch.tensor([[1, 0]]))
    cached = steps.step(torch.tensor([[7, 8]]), flags[:, 2:].expand(1, 2, 3))[0, 0]
    whole = model(source[1:, :2], torch.tensor([[START, 6, 7]]), flags[..., :2])
    torch.testing.assert_close(cached, whole[0, -1].log_softmax(-1))


@pytest.mark.parametrize("width", [3, 40])
def test_a_stacked_ensemble_finds_what_its_members_find_one_by_one(width):
    torch.manual_seed(0)
    vocabulary = Vocabulary.of_forms(map(Word, "abcd"))
    ensemble = Ensemble([Transformer(Shape(9, 7, 16)) for _ in range(3)]).eval()
    for weight in ensemble.parameters():
        weight.data += torch.randn_like(weight) / 4
    domain = Domain(Lexicon(lang="en"))
    trackers = [domain.tracker(parse_mr(f"inform(x={value})")) for value in "abc"]
    source = torch.randint(1, 9, (3, 2, 5))
    source[1, 1] = 0
    apart, together = (
        search(network, source, [Guard(each, vocabulary) for each in trackers], width)
        for network in (ensemble, stacked(ensemble))
    )
    for theirs, ours in zip(apart, together, strict=True):
        assert [each.tokens for each in ours] == [each.tokens for each in theirs]
        assert ours[0].log_probability == pytest.approx(theirs[0].log_probability, abs=1e-3)


WORDS = "X-name X-area X-food je není žádná děti nezáleží ceně řecká jediná a , . ? nebo"
MRS = [
    "inform(name=X-name,area=X-area,kids_allowed=no)",
    "inform_no_match(food=X-food,kids_allowed=yes)",
    "inform_only_match(name=X-name,price_range=dont_care)",
    "?select(food=X-food,food=dont_care)",
]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 999), st.sampled_from(MRS), st.booleans(), st.sampled_from([None, 1]))
def test_the_guard_makes_any_model_say_all_and_add_nothing(restaurants, seed, mr, tagged, noise):
    words = [Word(each, each, "T") for each in WORDS.split()]
    vocabulary = (Vocabulary.of_lemmas if tagged else Vocabulary.of_forms)(words)
    size = len(vocabulary.tokens)
    table = 6 * torch.randn(size, size, generator=torch.Generator().manual_seed(seed))
    network = Scripted(lambda prefix: table[prefix[-1] if prefix else START].tolist())
    tracker = restaurants.tracker(parse_mr(mr))
    results = search(network, blank(tracker), [Guard(tracker, vocabulary)], 3, noise, size)[0]
    assert results
    for result in results:
        tokens = [word.text for word in vocabulary.decode(result.tokens)]
        assert tracker.read(tokens).ok
        assert tokens.count("X-name") <= 1


@pytest.mark.parametrize("banks", ["grid", "constrained"])
def test_banked_search_says_everything_with_no_guard_and_an_unwilling_model(restaurants, banks):
    vocabulary = Vocabulary.of_forms(map(Word, ["X-name", "X-area", "X-food", *"abcdefghijkl"]))
    # It would never choose a placeholder: they are not even among its likeliest tokens.
    logits = [-30.0 * token.startswith("X-") for token in vocabulary.tokens]
    logits[END] = 3
    tracker = restaurants.tracker(parse_mr("inform(name=X-name,area=X-area,food=X-food)"))
    guards = [Guard(tracker, vocabulary, enforce=False)]
    results = search(Scripted(lambda _: logits), blank(tracker), guards, 3, banks=banks)[0]
    texts = [[word.text for word in vocabulary.decode(each.tokens)] for each in results]
    assert len({tuple(text) for text in texts}) == 3
    assert all(sorted(text) == ["X-area", "X-food", "X-name"] for text in texts)


def test_without_the_guard_an_incomplete_text_may_end(restaurants):
    vocabulary = Vocabulary.of_forms(map(Word, ["X-name", "X-area", "je"]))
    tracker = restaurants.tracker(parse_mr("inform(name=X-name,area=X-area)"))
    network = reciting(vocabulary, [Word("X-name"), Word("je")])
    guards = [Guard(tracker, vocabulary, enforce=False)]
    best = search(network, blank(tracker), guards, 2)[0][0]
    assert [word.text for word in vocabulary.decode(best.tokens)] == ["X-name", "je"]


def test_stochastic_search_draws_texts_as_often_as_the_model_says():
    vocabulary = Vocabulary.of_forms(map(Word, "abc"))
    tracker = Domain(Lexicon(lang="en")).tracker(parse_mr("hello()"))
    first = [-99, -99, -99, *map(math.log, (0.6, 0.3, 0.1))]
    network = Scripted(lambda prefix: [-99, -99, 0, -99, -99, -99] if prefix else first)
    guards = [Guard(tracker, vocabulary)]
    drawn = Counter(search(network, blank(tracker), guards, 2, s)[0][0].tokens for s in range(400))
    assert [drawn[(token,)] / 400 for token in (3, 4, 5)] == pytest.approx(
        [0.6, 0.3, 0.1], abs=0.07
    )


def test_consensus_prefers_what_most_texts_share_to_the_likeliest_one():
    texts = ["x y z w", "a b c d e", "a b c d f", "g b c d e"]
    merits = agreement([text.split() for text in texts], [0.31, 0.23, 0.23, 0.23], {})
    assert merits.index(max(merits)) == 1
