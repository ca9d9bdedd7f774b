"""Accuracy and speed of Czech inflection, by rules alone and with each MorphoDiTa dictionary.

    CZNLG_DATA=path/to/data python benchmarks/inflection.py [--json] [--errors PART]

The rules were developed on the parts marked "dev". Errors can be listed for those parts only, so
that the others stay held out.
"""

import argparse
import csv
import itertools
import json
import os
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from cznlg.morphology import Morphology, tags
from cznlg.morphology.czech import CzechMorphology
from cznlg.morphology.morphodita import Morphodita

DICTIONARIES = {"pdt": "czech-morfflex-161115.dict", "pdtc": "czech-morfflex2.0-220710.dict"}
CASES = {"NOM": 1, "GEN": 2, "DAT": 3, "ACC": 4, "VOC": 5, "ESS": 6, "INS": 7}
KINDS = {"name": "name", "area": "place", "near": "place", "street": "place"}
AGREEING = ("amod", "det")


@dataclass(frozen=True)
class Question:
    """A phrase to put in a case; 0 asks where. With `slot`, in that gender and number."""

    phrase: str
    case: int
    accepted: frozenset[str]
    slot: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Token:
    index: int
    form: str
    lemma: str
    upos: str
    tag: str
    head: int
    relation: str
    features: str


def answer(morphology: Morphology, question: Question) -> str:
    """The first form offered."""
    if not question.case:
        return morphology.where(question.phrase).text
    if not question.slot:
        return morphology.inflect(question.phrase, question.case, question.kind).text
    tag = f"--{question.slot}{question.case}"
    forms = morphology.forms(question.phrase, question.kind)
    return next((form.text for form in forms if tags.compatible(tag, form.tag)), "")


def merged(questions: Iterator[Question]) -> list[Question]:
    """One question for each phrase and case, accepting every answer that the data attests."""
    accepted: dict[Question, frozenset[str]] = defaultdict(frozenset)
    for question in questions:
        accepted[replace(question, accepted=frozenset())] |= question.accepted
    return [replace(question, accepted=texts) for question, texts in accepted.items()]


def unhinted(questions: Iterator[Question]) -> Iterator[Question]:
    """The questions without the kind of name, which a lexicon would give for each slot."""
    return (replace(question, kind="") for question in questions)


def sentences(path: Path) -> Iterator[list[Token]]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        yield [
            Token(int(r[0]) - 1, r[1], r[2], r[3], r[4], int(r[6]) - 1, r[7], r[5]) for r in rows
        ]


def nominative(token: Token, gender: str) -> str | None:
    """The nominative singular of a regular adjective, from its gold lemma alone."""
    if token.tag[:2] == "AU" and token.lemma.endswith("ův"):
        return token.lemma[:-2] + {"F": "ova", "N": "ovo"}.get(gender, "ův")
    if token.tag[:2] not in ("AA", "Cr") or token.tag[9] in "23" or token.tag[10] == "N":
        return None
    if token.lemma.endswith("ý"):
        return token.lemma[:-1] + {"F": "á", "N": "é"}.get(gender, "ý")
    return token.lemma if token.lemma.endswith("í") else None


def treebank(path: Path, names: bool) -> Iterator[Question]:
    """Singular noun phrases in cases 2 to 7, and plural-only names.

    A phrase is a noun with the adjectives right before it, the rest of a personal name, and a
    genitive noun right after it. Its nominative is put together from the gold lemmas.
    """
    for tokens in sentences(path):
        for head in tokens:
            gender, number, case = head.tag[2], head.tag[3], head.tag[4]
            if head.upos != ("PROPN" if names else "NOUN") or case not in "234567":
                continue
            if head.relation.startswith("flat") or not head.form.isalpha() or head.tag[14] == "8":
                continue
            plural_only = names and head.lemma.endswith(("y", "ice")) and gender != "M"
            if head.tag[10] == "N" or head.form.isupper() or (number != "S" and not plural_only):
                continue
            # The lemma is spelled -izmus whichever spelling the text has.
            if head.lemma.endswith("izmus") and "ism" in head.form:
                continue
            pairs = [(head.lemma, head.form)]
            for token in reversed(tokens[: head.index] if number == "S" else []):
                agrees = token.head == head.index and token.relation in AGREEING
                base = nominative(token, gender) if agrees and token.tag[4] == case else None
                if base is None:
                    break
                pairs.insert(0, (base, token.form))
            for token in tokens[head.index + 1 :]:
                if token.head != head.index or not token.form.isalpha():
                    break
                if token.relation == "flat" and token.tag[:5] == head.tag[:5]:
                    pairs.append((token.lemma, token.form))
                    continue
                if token.relation == "nmod" and token.tag[0] + token.tag[4] == "N2":
                    pairs.append((token.form, token.form))
                break
            # A capital that only opens the sentence is dropped.
            opens = tokens[0].form == pairs[0][1] and pairs[0][0].islower()
            bases = [
                base[0].upper() + base[1:] if form[0].isupper() and (i or not opens) else base
                for i, (base, form) in enumerate(pairs)
            ]
            kind = "person" if gender == "M" or re.search("Giv|Sur", head.features) else "name"
            kind = "" if not names else "place" if "Geo" in head.features else kind
            attested = frozenset([" ".join(form for _, form in pairs)])
            yield Question(" ".join(bases), int(case), attested, kind=kind)


def paradigms(
    paths: list[Path], pos: str, skip: frozenset[str] = frozenset()
) -> Iterator[Question]:
    """The cells of the inflection tables, but for the lemmas in `skip`."""
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            lemma, form, description = line.split("\t")
            features = description.split(";")
            if features[0] != pos or lemma in skip:
                continue
            gender = "X"
            if pos == "ADJ":
                marks = {"FEM": "F", "NEUT": "N", "ANIM": "M", "INAN": "I", "MASC": "I"}
                gender = next((marks[mark] for mark in marks if mark in features), "F")
            slot = gender + ("P" if "PL" in features else "S")
            yield Question(lemma, CASES[features[1]], frozenset([form]), slot, "word")


def corpus_names(path: Path) -> Iterator[Question]:
    """The names, areas, landmarks and streets of the restaurant corpus, in each listed case."""
    slots = json.loads(path.read_text(encoding="utf-8"))
    for slot, kind in KINDS.items():
        for value, lines in slots[slot].items():
            for lemma, form, tag in (line.split("\t") for line in lines):
                if lemma == value and tags.case(tag) > 1:
                    yield Question(value, tags.case(tag), frozenset([form]), kind=kind)


def expected_phrases(path: Path) -> Iterator[Question]:
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            case = 0 if row["ask"] == "where" else int(row["ask"])
            yield Question(row["phrase"], case, frozenset(row["accepted"].split("|")))


def parts(data: Path) -> dict[str, list[Question]]:
    cac, pud = (data / "treebanks" / f"cs_{n}.conllu" for n in ("cac-ud-dev", "pud-ud-test"))
    train = [data / "paradigms" / f"task{task}-czech-train-high.tsv" for task in (1, 2)]
    test = [data / "paradigms" / "task1-czech-dev.tsv"]
    seen = frozenset(q.phrase for pos in ("N", "ADJ") for q in paradigms(train, pos))
    listed = data / "cs-restaurant" / "surface_forms.json"
    found = {
        "dev: CAC noun phrases": treebank(cac, names=False),
        "dev: CAC names": unhinted(treebank(cac, names=True)),
        "dev: CAC names, kind given": treebank(cac, names=True),
        "dev: noun tables": paradigms(train, "N"),
        "dev: adjective tables": paradigms(train, "ADJ"),
        "dev: czech-phrases.tsv": expected_phrases(data.parent / "expected" / "czech-phrases.tsv"),
        "held out: PUD noun phrases": treebank(pud, names=False),
        "held out: PUD names": unhinted(treebank(pud, names=True)),
        "held out: PUD names, kind given": treebank(pud, names=True),
        "held out: noun tables": paradigms(test, "N", seen),
        "held out: adjective tables": paradigms(test, "ADJ", seen),
        "held out: corpus names": unhinted(corpus_names(listed)),
        "held out: corpus names, kind given": corpus_names(listed),
    }
    return {name: merged(questions) for name, questions in found.items()}


def is_right(question: Question, text: str) -> bool:
    return text.lower() in {accepted.lower() for accepted in question.accepted}


_TIMED = """
import sys, time
start, cpu = time.perf_counter(), time.process_time()
from cznlg.morphology import get_morphology
morphology = get_morphology("cs")
for number, phrase in enumerate(sys.stdin.read().splitlines()):
    morphology.inflect(phrase, 2 + number % 6)
print(time.perf_counter() - start, time.process_time() - cpu)
"""


def seconds(phrases: list[str], setting: str) -> list[float]:
    """Wall and processor time for a new process to import, load and inflect."""
    output = subprocess.run(
        [sys.executable, "-c", _TIMED],
        input="\n".join(phrases),
        env=os.environ | {"CZNLG_MORPHODITA": setting},
        encoding="utf-8",
        capture_output=True,
        check=True,
    ).stdout
    return [round(float(figure), 2) for figure in output.split()]


def timed_phrases(questions: dict[str, list[Question]]) -> list[str]:
    """10,000 distinct phrases: those of the data, and then the same with house numbers."""
    distinct = sorted({question.phrase for some in questions.values() for question in some})
    numbered = (f"{phrase} {number}" for number in range(1, 10) for phrase in distinct)
    phrases = list(itertools.islice(itertools.chain(distinct, numbered), 10_000))
    random.Random(0).shuffle(phrases)
    return phrases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--errors", metavar="PART", help="list the errors of matching dev parts")
    options = parser.parse_args()
    if not os.environ.get("CZNLG_DATA"):
        parser.error("set CZNLG_DATA to the folder with treebanks/, paradigms/ and morphodita/")
    data = Path(os.environ["CZNLG_DATA"]).resolve()
    paths = {name: data / "morphodita" / file for name, file in DICTIONARIES.items()}
    systems = {"rules": CzechMorphology()}
    systems |= {name: CzechMorphology(Morphodita(path)) for name, path in paths.items()}
    questions = parts(data)

    if options.errors is not None:
        for part in (p for p in questions if p.startswith("dev") and options.errors in p):
            for q in questions[part]:
                texts = {name: answer(system, q) for name, system in systems.items()}
                if wrong := {name: text for name, text in texts.items() if not is_right(q, text)}:
                    print(q.phrase, q.slot, q.case, "|".join(q.accepted), wrong, sep="\t")
        return

    held_out = [
        question
        for part, some in questions.items()
        if part.startswith("held out") and not part.endswith("kind given")
        for question in some
    ]
    accuracy = {
        part: {"questions": len(some)}
        | {
            name: round(100 * sum(is_right(q, answer(system, q)) for q in some) / len(some), 1)
            for name, system in systems.items()
        }
        for part, some in (questions | {"held out: all, counted once": held_out}).items()
    }
    phrases = timed_phrases(questions)
    settings = {"rules": "none"} | {name: str(path) for name, path in paths.items()}
    speed = {name: seconds(phrases, setting) for name, setting in settings.items()}
    if options.json:
        print(json.dumps({"accuracy": accuracy, "phrases": len(phrases), "seconds": speed}))
        return
    print(f"{'% right':36}{'questions':>10}", *(f"{name:>7}" for name in systems))
    for part, row in accuracy.items():
        print(f"{part:36}{row['questions']:>10}", *(f"{row[name]:>7}" for name in systems))
    for name, (wall, cpu) in speed.items():
        print(f"{len(phrases):,} phrases, {name}: {wall} s, of which {cpu} s on the processor")


if __name__ == "__main__":
    main()
