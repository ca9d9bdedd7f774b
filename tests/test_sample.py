from collections import defaultdict
from itertools import combinations

import pytest

from cznlg.corpora import load_corpus, named_corpora, read_rows, recognise, write_rows
from cznlg.evaluation.slots import check_outputs, domain_for
from cznlg.meaning import DONT_CARE, NONE
from cznlg.text import tokenize


@pytest.fixture(scope="module")
def sample():
    return load_corpus("sample")


@pytest.fixture(scope="module")
def rows(sample):
    return sample.train + sample.dev + sample.test


def test_the_sample_has_hundreds_of_distinct_texts(rows):
    assert len({row.text for row in rows}) == len(rows) >= 500


def test_training_data_shows_every_act_slot_and_special_value(sample, rows):
    items = [item for row in sample.train for item in row.mr.items]
    assert {item.act for item in items} == {act for row in rows for act in row.mr.acts}
    assert {item.slot for item in items} == {None, *named_corpora()["sample"].slots}
    assert {DONT_CARE, NONE, None} <= {item.value for item in items}


def test_no_combination_of_act_and_slots_is_in_two_splits(sample):
    def shapes(split):
        special = (DONT_CARE, NONE, None)
        return {
            frozenset((i.act, i.slot, i.value if i.value in special else "X") for i in row.mr.items)
            for row in split
        }

    for one, other in combinations(map(shapes, (sample.train, sample.dev, sample.test)), 2):
        assert one.isdisjoint(other)


def test_a_lemma_and_a_tag_always_give_the_same_form(rows):
    forms = defaultdict(set)
    for row in rows:
        for token, (lemma, tag) in zip(tokenize(row.text), row.analysis, strict=True):
            assert len(tag) == 15
            forms[lemma, tag].add(token.lower())
    assert all(len(found) == 1 for found in forms.values())


def test_a_copy_of_the_sample_finds_its_lexicon(sample, tmp_path):
    path = tmp_path / "copy.csv"
    write_rows(path, sample.test)
    known = recognise(path, read_rows(path))
    assert (known.name, known.lang, known.lexicons) == ("sample", "cs", sample.lexicons)


def test_every_text_says_its_mr_and_nothing_else(sample, rows):
    domain = domain_for(sample.train[0].source, rows)
    report = check_outputs(domain, rows, [row.text for row in rows])
    assert (report.findings, report.unchecked) == ([], {})
