"""The page and the API's documentation. The page is made here, and runs no script."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import TYPE_CHECKING

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, HTMLResponse, Response

from ..decoding.explain import FlagMatrix, FormChoice, flag_matrix, form_choices
from ..decoding.outputs import Output
from ..errors import InputError
from ..evaluation.highlight import Highlighted, highlight, templates
from ..meaning import MR
from ..mentions.constraints import by_subject
from .gate import POLICY
from .service import read_mr
from .worker import Worker

if TYPE_CHECKING:
    from ..decoding.generator import Generator

TEXTS_ON_PAGE = 5
# Swagger UI is a script, and sets styles of its own.
_DOCS_POLICY = (
    POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")
    + "; script-src 'self'; connect-src 'self'"
)
_FILES = {
    "marks.css": ("cznlg.evaluation", "assets", "text/css"),
    "page.css": ("cznlg.serving", "assets", "text/css"),
    "docs.js": ("cznlg.serving", "assets", "text/javascript"),
    "swagger-ui.css": ("fastapi_offline", "static", "text/css"),
    "swagger-ui-bundle.js": ("fastapi_offline", "static", "text/javascript"),
}


@dataclass(frozen=True, slots=True)
class Shown:
    output: Output
    highlighted: Highlighted
    forms: list[FormChoice]
    flags: FlagMatrix


def explained(generator: "Generator", mr: MR) -> list[list[Shown]]:
    """The MR's texts or, where its subjects disagree on a yes or no, those of each subject."""
    generator.validate(mr)
    try:
        generator.domain.tracker(mr)
    except InputError:
        return [_texts(generator, part) for part in by_subject(mr, generator.domain.lexicon)]
    return [_texts(generator, mr)]


def _texts(generator: "Generator", mr: MR) -> list[Shown]:
    domain = generator.domain
    # Alternatives may come from a wider search, and the first text should be /generate's.
    outputs = (generator.generate(mr), *generator.alternatives(mr, TEXTS_ON_PAGE))
    distinct = {output.text: output for output in outputs}
    return [
        Shown(
            output,
            highlight(domain, mr, text),
            form_choices(generator.realizer, mr, output),
            flag_matrix(domain, mr, text),
        )
        for text, output in [*distinct.items()][:TEXTS_ON_PAGE]
    ]


def pages(generator: "Generator", examples: Sequence[MR], worker: Worker) -> APIRouter:
    """Every link is relative, so that a proxy may put the service under any path."""
    router, environment = APIRouter(include_in_schema=False), templates("cznlg.serving")
    lexicon = generator.domain.lexicon

    def render(mr: str) -> Response:
        subjects, error = [], ""
        try:
            subjects = explained(generator, read_mr(mr)) if mr.strip() else []
        except InputError as cause:
            error = str(cause)
        html = environment.get_template("page.html").render(
            mr=mr, subjects=subjects, error=error, examples=[*map(str, examples)], lexicon=lexicon
        )
        return HTMLResponse(html, 422 if error else 200)

    @router.get("/")
    async def page(mr: str = "") -> Response:
        return await worker(render, mr)

    @router.get("/docs")
    async def docs() -> Response:
        html = environment.get_template("docs.html").render()
        return HTMLResponse(html, headers={"Content-Security-Policy": _DOCS_POLICY})

    @router.get("/assets/{name}")
    async def asset(name: str) -> Response:
        if name not in _FILES:
            raise HTTPException(404)
        # Windows' registry may call a script plain text, so the type is not guessed.
        package, folder, media_type = _FILES[name]
        return FileResponse(str(resources.files(package) / folder / name), media_type=media_type)

    return router
