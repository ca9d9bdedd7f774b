"""What each endpoint does with the model. Nothing here knows HTTP, and nothing is thread-safe."""

import unicodedata
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..api import inflecting
from ..corpora import Row
from ..decoding.outputs import reply_of, said_in
from ..errors import InputError, located
from ..evaluation.slots import check_outputs
from ..meaning import MR, parse_mr
from ..mentions import Domain
from ..mentions.detectors import needs_words
from ..morphology import Form
from ..text import normalize, tokenize
from . import messages

if TYPE_CHECKING:
    from ..decoding.generator import Generator

Reply = dict[str, Any]


def read_mr(text: str) -> MR:
    mr = parse_mr(text)
    for item in mr.items:
        if len(item.value or "") > messages.MAX_VALUE:
            raise InputError(
                f"the value of {item.slot} has {len(item.value or ''):,} characters; "
                f"the limit is {messages.MAX_VALUE}"
            )
    return mr


def generate(generator: "Generator", request: messages.Generate) -> Reply:
    if request.mr is not None:
        mrs = [read_mr(request.mr)]
    else:
        mrs = []
        for index, text in enumerate(request.mrs or ()):
            with located(f"mrs[{index}]"):
                mrs.append(read_mr(text))
                generator.validate(mrs[-1])
    replies = [
        reply_of(outputs, request.n_best)
        for outputs in generator.generate_all(mrs, request.n_best, request.seed)
    ]
    return {"results": replies} if request.mr is None else replies[0]


def lexicalize(generator: "Generator", request: messages.Lexicalize) -> Reply:
    mr = read_mr(request.mr)
    text = generator.realizer.lexicalize(mr, request.template).text
    missing = generator.domain.read(mr, text).missing
    unused = (each.slot for each in missing if each.role == "value" and not each.implied)
    return {"text": text, "unused": [*dict.fromkeys(unused)]}


def inflect(generator: "Generator", request: messages.Inflect) -> Reply:
    in_case = inflecting(generator.domain.inflector, request.case, request.kind)

    def inflected(given: str, where: str) -> Form:
        with located(where):
            if not (phrase := normalize(given)):
                raise InputError("the phrase is empty")
            return in_case(phrase)

    if request.phrase is not None:
        return asdict(inflected(request.phrase, ""))
    phrases = enumerate(request.phrases or ())
    return {"results": [asdict(inflected(each, f"phrases[{i}]")) for i, each in phrases]}


def check(generator: "Generator", request: messages.Check) -> Reply:
    mr, text = read_mr(request.mr), unicodedata.normalize("NFC", request.text)
    domain = _reading(generator.domain, text)
    report = check_outputs(domain, [Row(mr)], [text])
    return {
        "ok": not report.findings,
        "findings": [
            messages.Problem(**asdict(finding)).model_dump() for finding in report.findings
        ],
        "mentions": [*map(asdict, said_in(text, domain.read(mr, text)))],
        "unchecked": [*report.unchecked],
    }


def _reading(domain: Domain, text: str) -> Domain:
    """A detector that analyses words has seen only the model's, and this text may have others."""
    lexicon, words = domain.lexicon, tokenize(text)
    analyses = any(map(needs_words, (lexicon.slot(""), *lexicon.slots.values())))
    if not analyses or domain.words.issuperset(w for w in words if w.isalpha()):
        return domain
    return Domain(lexicon, words)
