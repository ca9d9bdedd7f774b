import hashlib
import shutil

import pytest

from cznlg.corpora import (
    default_corpus,
    load_corpus,
    named_corpora,
    read_outputs,
    read_rows,
    recognise,
    sibling_splits,
    write_rows,
)
from cznlg.errors import InputError

ROW = "mr,text\ninform(train=R12),{}\n"


def fill(folder, *names):
    for name in names:
        (folder / name).write_text(ROW.format(name), encoding="utf-8")


def described(path):
    known = recognise(path, read_rows(path, need_text=False))
    return known and (known.name, known.lang, [file.name for file in known.lexicons])


def test_a_folder_gives_its_splits_and_its_lexicon(tmp_path):
    fill(tmp_path, "Train.csv", "valid.csv", "test.csv", "latest.csv", "~$train.csv", "test.txt")
    (tmp_path / "lexicon.toml").write_text('lang = "sk"')
    corpus = load_corpus(tmp_path)
    texts = [rows[0].text for rows in (corpus.train, corpus.dev, corpus.test)]
    assert texts == ["Train.csv", "valid.csv", "test.csv"]
    assert (corpus.lang, corpus.lexicons) == ("sk", (tmp_path / "lexicon.toml",))


def test_one_file_is_all_training_data(tmp_path):
    fill(tmp_path, "vlaky.csv")
    for path in (tmp_path, tmp_path / "vlaky.csv"):
        corpus = load_corpus(path, "cs")
        assert (len(corpus.train), corpus.dev, corpus.lang, corpus.lexicons) == (1, (), "cs", ())


def test_a_folder_of_tgen_files_is_a_corpus(tmp_path):
    for split in ("train", "devel"):
        (tmp_path / f"{split}-das.txt").write_text("goodbye()\n")
        (tmp_path / f"{split}-text.txt").write_text(split)
        (tmp_path / f"{split}-abst.txt").write_text("\n")
    corpus = load_corpus(tmp_path)
    assert (corpus.train[0].text, corpus.dev[0].text) == ("train", "devel")
    assert list(sibling_splits(tmp_path / "devel-text.txt")) == ["train", "dev"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "no training file"),
        (["a.csv", "b.csv"], "no training file"),
        (["train.csv", "train-old.csv"], "several train files"),
    ],
)
def test_a_folder_that_leaves_a_doubt_is_refused(tmp_path, names, cause):
    fill(tmp_path, *names)
    with pytest.raises(InputError, match=cause):
        load_corpus(tmp_path)


def test_wrong_names_and_languages_are_explained():
    assert (default_corpus("cs"), default_corpus("en")) == ("cs-restaurant", "e2e")
    with pytest.raises(InputError, match="--data"):
        default_corpus("de")
    with pytest.raises(InputError, match="cs-restaurant, e2e"):
        load_corpus("cs-restaurace")
    with pytest.raises(InputError, match="language cs, not de"):
        load_corpus("sample", "de")


def test_siblings_are_the_files_named_alike(tmp_path):
    fill(tmp_path, "a-train.csv", "a-test.csv", "b-dev.csv", "a-dev.tsv", "other.csv")
    found = sibling_splits(tmp_path / "a-test.csv")
    assert found == {"train": tmp_path / "a-train.csv", "test": tmp_path / "a-test.csv"}
    assert sibling_splits(tmp_path / "other.csv") == {}


def test_similar_data_of_the_users_own_is_not_taken_for_a_named_corpus(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("mr,text\ninform(food=Thai),It serves Thai food.\n")
    assert described(path) is None
    path.write_text("mr,text\ninform(food=Thai),Vaří thajsky.\n", encoding="utf-8")
    (tmp_path / "lexicon.toml").write_text('lang = "cs"')
    assert described(path) == (None, "cs", ["lexicon.toml"])


def test_the_czech_corpus_is_the_same_in_both_formats(shared, monkeypatch):
    monkeypatch.setenv("CZNLG_DATA", str(shared))
    corpus = load_corpus("cs-restaurant")
    assert [len(rows) for rows in (corpus.train, corpus.dev, corpus.test)] == [3569, 781, 842]
    assert [file.name for file in corpus.lexicons] == ["cs-restaurant.toml", "surface_forms.json"]
    assert [(r.mr, r.text, r.delex_text) for r in corpus.test] == [
        (r.mr, r.text, r.delex_text) for r in read_rows(shared / "cs-restaurant/test.json")
    ]


@pytest.mark.parametrize(
    ("file", "count", "name"),
    [
        ("e2e/testset.csv", 630, "e2e"),
        ("e2e-cleaned/test-fixed.csv", 4693, "e2e-cleaned"),
        ("commongen/commongen.dev.jsonl", 4018, "commongen"),
        ("rnnlg-restaurant/test.json", 1039, None),
    ],
)
def test_public_files_are_read_whole_and_recognised(shared, file, count, name):
    rows = read_rows(shared / file, need_text=False)
    known = recognise(shared / file, rows)
    assert (len(rows), known and known.name) == (count, name)


def test_a_copied_or_cut_down_file_is_still_recognised(shared, tmp_path, monkeypatch):
    copy = shutil.copyfile(shared / "cs-restaurant/test.csv", tmp_path / "copy.csv")
    write_rows(tmp_path / "part.jsonl", read_rows(copy)[:10])
    for path in (copy, tmp_path / "part.jsonl"):
        assert described(path) == ("cs-restaurant", "cs", ["cs-restaurant.toml"])
    monkeypatch.setenv("CZNLG_DATA", str(shared))
    assert described(copy)[2] == ["cs-restaurant.toml", "surface_forms.json"]


def test_the_listed_checksums_are_those_of_the_published_files(shared):
    for corpus in named_corpora().values():
        for file, checksum in corpus.sha256.items():
            data = (shared / corpus.name / file).read_bytes()
            assert hashlib.sha256(data).hexdigest() == checksum


def test_the_e2e_challenges_output_tables_line_up_with_the_test_set(shared):
    rows = read_rows(shared / "e2e/testset_w_refs.csv")
    for system in ("tgen", "slug", "tuda", "harv"):
        outputs = read_outputs(shared.parent / f"expected/e2e-{system}.tsv", rows)
        assert (len(outputs.texts), sum(map(len, outputs.groups))) == (630, 4693)
