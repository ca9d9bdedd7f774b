"""The endpoints."""

from collections.abc import Collection
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ..errors import InputError
from ..morphology import Form
from . import messages, rasa, service
from .examples import examples
from .gate import Gate, Json, JsonRoute, refusal
from .page import pages
from .worker import Worker

if TYPE_CHECKING:
    from ..decoding.generator import Generator

_CAUSES_SHOWN = 3
_LONGEST_FIELD = 80


def create_app(
    generator: "Generator", responses: rasa.Responses | None = None, hosts: Collection[str] = ()
) -> FastAPI:
    """An ASGI application, warmed up. From now on nothing else may use the generator.

    It answers to addresses, localhost and the names in `hosts`, or with "*" among them to any name.
    """
    generator.check_reads_mrs()
    rasa.check_responses(generator, responses or {})
    shown = examples(generator)
    # The first text loads the dictionary and compiles the lexicon, which takes seconds.
    generator.domain.inflector.inflect("test", 2)
    generator.domain.matcher.scan([])
    for mr in shown[:1]:
        generator.generate(mr)

    limits = ", ".join(f"`{name}` {limit:,}" for name, limit in messages.LIMITS.items())
    app = FastAPI(
        title="cznlg",
        version=version("cznlg"),
        description=f"Texts that say every fact, add none, and inflect it.\n\nLimits: {limits}.",
        docs_url=None,
        redoc_url=None,
        # A redirect would name this server's own address, which a proxy's clients cannot reach.
        redirect_slashes=False,
        servers=[{"url": "."}],
        exception_handlers=dict.fromkeys(
            (InputError, RequestValidationError, HTTPException), _refuse
        ),
    )
    worker = Worker()
    app.add_middleware(Gate, hosts=hosts)
    app.include_router(_api(generator, responses or {}, worker))
    app.include_router(pages(generator, shown, worker))
    return app


def _api(generator: "Generator", responses: rasa.Responses, worker: Worker) -> APIRouter:
    refused: dict[str, Any] = {"model": messages.Refusal, "description": "A bad request"}
    api = APIRouter(route_class=JsonRoute, responses={"4XX": refused})

    @api.post("/generate", response_model=messages.Generated | messages.GeneratedAll)
    async def generate(request: messages.Generate) -> Response:
        """A text for `mr`, or `results` with one for each of `mrs`."""
        return Json(await worker(service.generate, generator, request))

    @api.post("/lexicalize", response_model=messages.Lexicalized)
    async def lexicalize(request: messages.Lexicalize) -> Response:
        """Fill a template with inflected values, and make the sentence agree with them."""
        return Json(await worker(service.lexicalize, generator, request))

    @api.post("/inflect", response_model=Form | messages.InflectedAll)
    async def inflect(request: messages.Inflect) -> Response:
        """The form of `phrase`, or `results` with one for each of `phrases`."""
        return Json(await worker(service.inflect, generator, request))

    @api.post("/check", response_model=messages.Checked)
    async def check(request: messages.Check) -> Response:
        """Find what a text misses, adds or gets wrong."""
        return Json(await worker(service.check, generator, request))

    @api.post("/nlg", response_model=messages.RasaReply, summary="Answer Rasa")
    async def nlg(request: messages.Rasa) -> Response:
        """Rasa's NLG protocol, for the responses in the file given with `--rasa`."""
        return Json(await worker(rasa.answer, generator, responses, request))

    @api.head("/health", include_in_schema=False)
    @api.get("/health")
    async def health() -> dict[str, Any]:
        """Answers even while the model is busy."""
        lang = generator.domain.lexicon.lang
        return {"status": "ok", "lang": lang, "waiting": worker.waiting, "limits": messages.LIMITS}

    return api


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        causes = [_located(each) for each in error.errors()[:_CAUSES_SHOWN]]
        return refusal(422, "; ".join(causes))
    if not isinstance(error, HTTPException):
        return refusal(422, str(error))
    causes_by_status = {
        404: "There is no such path. /docs lists the endpoints.",
        405: f"This path does not take {request.method}. /docs lists the endpoints.",
    }
    cause = causes_by_status.get(error.status_code, error.detail)
    return refusal(error.status_code, cause, error.headers)


def _located(error: dict[str, Any]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"][1:])
    field = "".join(steps).removeprefix(".")[:_LONGEST_FIELD]
    return f"{field}: {messages.cause(error)}".removeprefix(": ")
