import csv
import shutil
from statistics import fmean

import pytest
import typer
from cznlg.cli.experiment import experiment
from typer.testing import CliRunner

import cznlg
from cznlg.corpora import Row, load_corpus, write_rows
from cznlg.errors import InputError
from cznlg.experiments import Cell, read_experiment, run_experiment
from cznlg.experiments.config import packaged_experiments
from cznlg.experiments.jobs import pending_jobs
from cznlg.experiments.rows import RowBench
from cznlg.experiments.scoring import values_mentioned
from cznlg.experiments.store import Generated, Run, Store
from cznlg.mentions import Domain, load_lexicon

TINY = """
corpus = "corpus"
seeds = [1, 2]
baseline = "frequent"
columns = ["bleu", "dev_bleu", "placeholder_ser", "ser", "values_mentioned", "train_seconds"]
[settings]
epochs = 1
width = 16
members = 1
recombined = 0
composed = 0
beam = 2
lexicalizer = "frequent"
[grid]
lexicalizer = ["frequent", "random"]
[[variant]]
name = "=no guard | $x^$"
settings = { guard = false }
[published]
random = { bleu = 15.51 }
"""
SAMPLE = load_corpus("sample")


def write(folder, text):
    (folder / "config.toml").write_text(text, encoding="utf-8")
    return folder / "config.toml"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    refused = Row(cznlg.parse_mr("shout(name=Slunce)"), "Slunce!")
    splits = {"train": SAMPLE.train, "dev": SAMPLE.dev[:3], "test": (*SAMPLE.test[:4], refused)}
    for name, rows in splits.items():
        write_rows(folder / "corpus" / f"{name}.csv", rows)
    shutil.copy(SAMPLE.lexicons[0], folder / "corpus")
    config = write(folder, TINY)
    assert run_experiment(config, folder / "out", jobs=2, score=False, progress=False) is None
    return folder


@pytest.fixture
def copy(trained, tmp_path):
    """The experiment as another machine would get it: with no models."""
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("models"))
    return tmp_path


def test_variants_that_differ_only_in_decoding_share_a_model(trained):
    assert len(list((trained / "out/models").iterdir())) == 2
    assert len(list((trained / "out/runs").iterdir())) == 6
    assert not (trained / "out/results.csv").exists()


def test_the_table_is_rebuilt_from_the_runs_alone_and_agrees_with_evaluate(copy):
    results = run_experiment(copy / "config.toml", copy / "out", train=False)
    files = sorted((copy / "out/texts").glob("02-random-*"))
    checked = cznlg.evaluate(copy / "corpus/test.csv", files, meteor=False, samples=1).results
    cells = results.cells["random"]
    assert cells["bleu"].values == tuple(each.scores.bleu for each in checked)
    assert cells["ser"].mean == fmean(each.slots.ser for each in checked) > 0
    assert cells["train_seconds"].mean > 0
    assert "up to 1 rows have an MR that it refuses" in str(results)
    assert not (copy / "out/models").exists()

    with (copy / "out/results.csv").open(encoding="utf-8-sig") as file:
        _, random, unguarded = csv.DictReader(file)
    assert float(random["bleu"]) == pytest.approx(cells["bleu"].mean, abs=1e-4)
    assert random["bleu_published"] == "15.51"
    assert unguarded["variant"] == " =no guard | $x^$"
    assert "| =no guard \\| $x^$ |" in (copy / "out/results.md").read_text(encoding="utf-8")
    [picture] = (copy / "out/curves").iterdir()
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_lost_run_is_made_again_from_its_model_and_comes_out_the_same(trained, tmp_path):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    lost = min((tmp_path / "out/runs").iterdir())
    before = lost.read_bytes()
    lost.unlink()
    run_experiment(tmp_path / "config.toml", tmp_path / "out", score=False, progress=False)
    assert lost.read_bytes() == before  # which holds the first training's seconds


@pytest.mark.parametrize("change", ["setting", "row", "lexicon"])
def test_a_changed_experiment_never_reuses_a_stale_run(copy, change):
    if change == "setting":
        write(copy, TINY.replace("beam = 2", "beam = 3"))
    elif change == "row":
        write_rows(copy / "corpus/train.csv", SAMPLE.train[1:])
    else:
        with (copy / "corpus/lexicon.toml").open("a") as file:
            file.write('\n[slots.stars]\nkind = "count"\n')
    with pytest.raises(InputError, match="lacks 6 runs"):
        run_experiment(copy / "config.toml", copy / "out", train=False)


def test_a_damaged_run_is_named(copy):
    damaged = min((copy / "out/runs").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:50])
    with pytest.raises(InputError, match=f"{damaged.name} is damaged"):
        run_experiment(copy / "config.toml", copy / "out")


def test_the_command_scores_a_subset_of_the_seeds(copy):
    app = typer.Typer()
    app.command()(experiment)
    arguments = [str(copy / "config.toml"), "--out", str(copy / "out"), "--no-train", "--seed"]
    result = CliRunner().invoke(app, [*arguments, "2"])
    assert result.exit_code == 0
    assert "BLEU (published)" in result.stdout and "seed 2." in result.stdout
    assert "±" not in result.stdout
    assert "Choose from: 1, 2" in str(CliRunner().invoke(app, [*arguments, "3"]).exception)


def test_a_better_variant_is_marked_and_placeholders_are_counted_on_templates(tmp_path):
    config = write(
        tmp_path,
        'corpus = "sample"\nbaseline = "beam=1"\ngrid = { beam = [1, 2] }\n'
        'columns = ["bleu", "dev_bleu", "placeholder_ser", "values_mentioned"]',
    )
    store = RowBench.of(read_experiment(config), tmp_path).store
    for variant, right in zip(read_experiment(config).variants, (False, True), strict=True):
        splits = {
            name: Generated(
                texts=[row.text if right else "Ano." for row in rows],
                templates=["ano ."] * len(rows),
                refused=0,
            )
            for name, rows in (("dev", SAMPLE.dev), ("test", SAMPLE.test))
        }
        curves = {"generator-1": [2.0, 1.0]}
        run = Run(settings={}, morphodita=None, train_seconds=1, curves=curves, splits=splits)
        store.write(variant.settings, run)
    worse, better = run_experiment(config, tmp_path, train=False).cells.values()
    assert better["bleu"].format(2) == "100.00**" and worse["bleu"].p is None
    assert better["dev_bleu"].mean == pytest.approx(100)
    assert (worse["values_mentioned"].mean, better["values_mentioned"].mean) == (0, 100)
    assert better["placeholder_ser"].mean == 100


def test_values_mentioned_counts_only_values_that_get_placeholders():
    domain = Domain(load_lexicon("cs", SAMPLE.lexicons))
    mr = cznlg.parse_mr("inform(name=Slunce,area=Brno,parking=yes,near=dont_care,type=hotel)")
    assert values_mentioned(domain, [Row(mr)], ["Je to v Brně."]) == 50


def test_a_cell_has_the_mean_and_the_sample_deviation_of_the_known_figures():
    assert Cell((1.0, None, 3.0), p=0.03).format(2) == "2.00 ±1.41*"
    assert Cell((None,)).format(2) == "-"


def test_grammar_needs_its_own_model_and_one_rnnlm_variant_trains_it_for_all(tmp_path):
    grid = 'corpus = "sample"\n[grid]\ngrammar = [true, false]\nlexicalizer = ["random", "rnnlm"]'
    jobs = pending_jobs(read_experiment(write(tmp_path, grid)), Store(tmp_path, "", {}))
    assert [(j.training.grammar, j.training.lexicalizer, len(j.runs)) for j in jobs] == [
        (True, "rnnlm", 2),
        (False, "rnnlm", 2),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1", "Unknown key 'seed'. Choose from: .*seeds"),
        ("[settings]\nepoch = 1", "Unknown setting 'epoch'. Choose from: .*epochs"),
        ("[grid]\nseed = [1, 2]", "List them as seeds"),
        ("[grid]\nmode = ['word-forms', 'lemmas']", "variant 'lemmas'.*lemma-tag"),
        ("[grid]\nbeam = 3", "grid.beam: .*list"),
        ("[grid]\nbeam = []", "grid.beam: .*at least 1"),
        ("[grid]\ndetectors = [['magic']]", "magic.*exact"),
        ("[[variant]]\nname = 'a'\nbeam = 1", "Unknown key 'beam'. Choose from: name, preset"),
        ("[[variant]]\nname = 'a'\npreset = 'slow'", "Unknown preset 'slow'.*fast"),
        ("[[variant]]\nname = 'a'\n[[variant]]\nname = 'a'", "variant 'a' is there 2 times"),
        ("seeds = [1, 1]", "seed '1' is there 2 times"),
        ("seeds = [-1]", "seed"),
        ("baseline = 'best'", "Unknown baseline 'best'. Choose from: default"),
        ("columns = ['blue']", "Unknown column 'blue'.*bleu"),
        ("[published]\ndefault = { blue = 1 }", "'blue'.*bleu"),
        ("[published]\nother = { bleu = 1 }", "'other'.*default"),
        (f"[grid]\nbeam = {[*range(1, 200)]}\nbatch = {[*range(1, 200)]}", "the limit is"),
        ("seeds = [", "config.toml: "),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_config_is_refused_before_any_training(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        run_experiment(write(tmp_path, f'corpus = "sample"\n{text}'), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_corpus_without_the_split_is_refused_before_any_training(tmp_path):
    write_rows(tmp_path / "rows.csv", SAMPLE.train)
    with pytest.raises(InputError, match="has no test split"):
        run_experiment(write(tmp_path, 'corpus = "rows.csv"\nlang = "cs"'), tmp_path / "out")


def test_the_papers_config_has_its_12_variants_on_4_models_and_the_default(tmp_path):
    paper = read_experiment("tgen-paper")
    *twelve, default = paper.variants
    assert len(twelve) == 12 and {each.settings.model for each in twelve} == {"tgen"}
    assert max(twelve, key=lambda each: each.published["bleu"]).name == paper.baseline
    assert default.settings == cznlg.settings.preset(mode="lemma-tag")
    assert len(pending_jobs(paper, Store(tmp_path, "", {}))) == (4 + 1) * 5


@pytest.mark.parametrize("name", packaged_experiments())
def test_every_packaged_config_is_valid(name):
    assert read_experiment(name).variants
