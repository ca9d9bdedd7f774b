"""What the commands do, as functions. Heavy libraries load only when one is called."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .corpora import Row, default_corpus, load_corpus, read_rows, recognise, written_in
from .corpora.loading import DEFAULT_LANG as DEFAULT_LANG
from .errors import InputError, located, unknown
from .meaning import MR, parse_mr
from .mentions import Domain, load_lexicon
from .mentions.lexicon_files import read_lexicon
from .mentions.values import Inflector
from .morphology import Form, get_morphology, parse_case
from .realization.delexicalize import is_delexicalized
from .realization.realizer import Realizer
from .settings import preset as preset_settings
from .team import ALONE, Team
from .text import normalize

if TYPE_CHECKING:
    from .decoding.generator import Generator

# The rows above which an English corpus gets the preset "large".
_LARGE = 20_000
KINDS = ("name", "place", "person", "word")


class UnusedValue(UserWarning):
    """A template has no placeholder for one of its MR's values."""


def train(
    data: str | Path | None = None,
    out: str | Path = "model",
    *,
    lang: str | None = None,
    lexicon: str | Path | None = None,
    preset: str = "default",
    overwrite: bool = False,
    progress: bool = True,
    team: Team = ALONE,
    photos: str | Path | None = None,
    detector: str | None = None,
    novel: Sequence[str] = (),
    **settings: Any,
) -> "Generator":
    """Train on a named corpus, a folder or a file, and save the model in `out`.

    Further keywords are fields of `cznlg.settings.Settings`, such as mode="lemma-tag" or seed=2.
    Under torchrun, pass the `team` of `cznlg.team.launched()`. `photos`, `detector` and
    `novel` are for a corpus of images.
    """
    from .captioning.commands import caption_settings, train_captions
    from .captioning.corpus import has_images

    if data and has_images(data):
        if lang not in (None, "en"):
            raise InputError(f"Captions are in the language en, not {lang}.")
        return train_captions(
            data,
            Path(out),
            caption_settings(preset, **settings),
            lexicons=_paths(lexicon),
            photos=photos,
            detector=detector,
            novel=novel,
            overwrite=overwrite,
            progress=progress,
            team=team,
        )
    if photos or detector or novel:
        raise InputError("--photos, --detector and --novel need --data with a corpus of images.")
    chosen = preset_settings(preset, **settings)
    corpus = load_corpus(data or default_corpus(lang or DEFAULT_LANG), lang)
    merged = load_lexicon(corpus.lang, [*corpus.lexicons, *_paths(lexicon)])
    # Lemma-tag mode is the better one, but its non-commercial tagger is not downloaded unasked.
    unasked = not settings.get("mode") and preset == "default" and chosen.model == "mf"
    if unasked and not corpus.train[0].analysis and get_morphology(merged.lang).has_tagger:
        settings["mode"] = "lemma-tag"
    large = merged.lang == "en" and len(corpus.train) > _LARGE
    chosen = preset_settings(preset, large, **settings)

    from .training.run import train_into

    return train_into(Path(out), corpus, merged, chosen, overwrite, progress, team)


def load(folder: str | Path, lexicon: str | Path | None = None, **decoding: Any) -> "Generator":
    """A saved model. Keywords are fields of `cznlg.settings.Decoding`, such as guard=False."""
    from .training.folder import load_model

    generator = load_model(Path(folder), read_lexicon(Path(lexicon)) if lexicon else None)
    return generator.configured(**decoding)


def lexicalize(mr: MR | str, template: str, **options: Any) -> str:
    """Fill one template. The options are those of `lexicalize_rows`."""
    row = Row(parse_mr(mr) if isinstance(mr, str) else mr, template)
    return lexicalize_rows([row], **options)[0]


def lexicalize_file(
    file: str | Path,
    *,
    lang: str | None = None,
    model: str | Path | None = None,
    lexicon: str | Path | None = None,
) -> list[str]:
    """`lexicalize_rows` for a table of MRs and templates."""
    if model is not None:
        realizer = _model_realizer(model, lang, lexicon)
        return _filled(realizer, read_rows(file, lang=realizer.lang))
    rows = read_rows(file, lang=written_in(file, lang, lexicon))
    return lexicalize_rows(rows, lang=lang, lexicon=lexicon)


def lexicalize_rows(
    rows: Sequence[Row],
    *,
    lang: str | None = None,
    model: str | Path | None = None,
    lexicon: str | Path | None = None,
) -> list[str]:
    """Fill each row's template with a model's lexicalizer or, with none, from grammar alone."""
    if model is not None:
        return _filled(_model_realizer(model, lang, lexicon), rows)
    known = recognise(rows[0].source, rows, lang) if rows else None
    files = [*(known.lexicons if known else ()), *_paths(lexicon)]
    merged = load_lexicon(lang or (known.lang if known else None), files, DEFAULT_LANG)
    # A guess at the domain lends its words, but must not refuse the user's own acts.
    domain = Domain(merged.model_copy(update={"closed": False}) if known else merged)
    return _filled(Realizer(domain), rows)


def _model_realizer(model: str | Path, lang: str | None, lexicon: str | Path | None) -> Realizer:
    realizer = load(model, lexicon).realizer
    if lang not in (None, realizer.lang):
        raise InputError(f"The model in {model} is for the language {realizer.lang}, not {lang}.")
    return realizer


def _filled(realizer: Realizer, rows: Sequence[Row]) -> list[str]:
    texts = []
    for row in rows:
        with located(row.where if row.source else ""):
            result = realizer.lexicalize(row.mr, row.delex_text or row.text)
        domain, filled = realizer.domain, {each.slot for each in result.filled}
        for group in domain.groups(row.mr):
            if group.values and group.slot not in filled and is_delexicalized(domain, group.slot):
                where = f"{row.where}: " if row.source else ""
                message = (
                    f"{where}The template has no X-{group.slot}, so its value is not filled in."
                )
                warnings.warn(message, UnusedValue, stacklevel=2)
        texts.append(result.text)
    return texts


def inflect(phrase: str, case: int | str, **options: Any) -> str:
    """One phrase in a case, or "where". The options are those of `inflect_all`."""
    return inflect_all([phrase], case, **options)[0].text


def inflect_all(
    phrases: Sequence[str],
    case: int | str,
    *,
    lang: str = DEFAULT_LANG,
    lexicon: str | Path | None = None,
    kind: str = "",
) -> list[Form]:
    """Each phrase in a case (1 to 7, or its name), or for "where" as a place adverbial."""
    inflected = inflecting(Inflector(load_lexicon(lang, _paths(lexicon))), case, kind)
    forms = []
    for row, phrase in enumerate(map(normalize, phrases), 1):
        with located(f"Phrase {row}"):
            forms.append(inflected(phrase) if phrase else Form("", ""))
    return forms


def inflecting(inflector: Inflector, case: int | str, kind: str = "") -> Callable[[str], Form]:
    """What puts a normalized phrase in the case. Raises InputError for a bad request."""
    if not inflector.rules.has_cases:
        raise InputError(f"cznlg has no inflection for the language '{inflector.lexicon.lang}'.")
    if kind not in ("", *KINDS):
        raise unknown("kind", kind, KINDS)
    if case == "where":
        return inflector.where
    return partial(inflector.inflect, case=parse_case(str(case)), kind=kind)


def _paths(lexicon: str | Path | None) -> list[Path]:
    return [Path(lexicon)] if lexicon else []
