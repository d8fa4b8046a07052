"""One model behind HTTP, for other programs on this computer."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from starlette.types import ASGIApp, Receive, Scope, Send

from textcls_core import __version__
from textcls_core.classifier import TextClassifier
from textcls_core.commands.output import to_json
from textcls_core.system.errors import TextClsError
from textcls_core.system.progress import Progress, ProgressCallback, Stopped
from textcls_core.text.tokens import MAX_CHARACTERS

MOST_BYTES = 10_000_000
MOST_TEXTS = 10_000
LONGEST_EXPLAINED = 20_000
_BATCH = 256  # the most texts of different requests that are classified together


def _whole_characters(value: Any) -> Any:
    """JSON can hold half an emoji, which pydantic would refuse."""
    return re.sub("[\ud800-\udfff]", " ", value) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_whole_characters)]


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: list[Annotated[Text, Field(max_length=MAX_CHARACTERS)]] = Field(max_length=MOST_TEXTS)


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Text = Field(max_length=LONGEST_EXPLAINED)
    method: str | None = Field(None, max_length=100)
    label: str | int | None = None
    words: bool = False


def _json(value: Any, status: int = 200) -> Response:
    return Response(to_json(value).encode(errors="replace"), status, media_type="application/json")


class _SizeLimit:
    """Refuses a long body by its stated length or, if it states none, as soon as it has grown too long."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        stated = int(dict(scope.get("headers", [])).get(b"content-length", 0))
        received = 0

        async def counting() -> Any:
            nonlocal received
            if stated <= MOST_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MOST_BYTES:
                    return message
            raise HTTPException(413, f"The request is past the limit of {MOST_BYTES:,} bytes.")

        await self.app(scope, counting, send)


@dataclass(eq=False)
class _Waiting:
    body: Any
    size: int  # the texts that it counts as
    left: asyncio.Future[Any]  # done once its client has gone
    response: Response | None = None


class _Queue:
    """Requests of one kind, worked on in turn: threads that share the cores would only slow each other.

    `work` gives a result for each of the bodies that waited together. No request is held back to fill a batch.
    """

    def __init__(
        self, work: Callable[[list[Any], ProgressCallback], list[Any]], is_closing: Callable[[], bool]
    ) -> None:
        self.work = work
        self.is_closing = is_closing
        self.turn = asyncio.Lock()
        self.waiting: list[_Waiting] = []

    async def answer(self, request: Request, body: Any, size: int) -> Response:
        left = asyncio.ensure_future(request.receive())  # the body has been read, so only a disconnection can come
        one = _Waiting(body, size, left)
        self.waiting.append(one)
        try:
            async with self.turn:
                if one.response is None:
                    await asyncio.to_thread(self._work_on, self._batch_of(one))
            assert one.response is not None
            return one.response
        except Stopped:
            return _json({"detail": "The server is closing."}, 503)
        finally:
            self.waiting.remove(one)
            left.cancel()

    def _batch_of(self, first: _Waiting) -> list[_Waiting]:
        batch = [first]
        room = _BATCH - first.size
        for other in self.waiting:
            if other is not first and other.response is None and other.size <= room:
                batch.append(other)
                room -= other.size
        return batch

    def _work_on(self, batch: list[_Waiting]) -> None:
        """The work ends at its next report once all its clients have left, or the server is closing."""

        def on_progress(progress: Progress) -> None:
            if all(one.left.done() for one in batch) or self.is_closing():
                raise Stopped

        on_progress(Progress(""))
        for one, result in zip(batch, self.work([one.body for one in batch], on_progress), strict=True):
            one.response = _json(result)


def service(model: TextClassifier, is_closing: Callable[[], bool] = lambda: False) -> FastAPI:
    api = FastAPI(title="TextCls Lab", version=__version__)
    api.add_middleware(_SizeLimit)
    api.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1"])  # not a web page's own name

    def predict_all(bodies: list[Texts], on_progress: ProgressCallback) -> list[Any]:
        answers = iter(model.classify([text for body in bodies for text in body.texts], report=on_progress))
        return [[next(answers).as_json() for _ in body.texts] for body in bodies]

    def explain_all(bodies: list[Question], on_progress: ProgressCallback) -> list[Any]:
        return [
            model.explain(body.text, body.method, body.label, words=body.words, report=on_progress).as_json()
            for body in bodies
        ]

    predictions = _Queue(predict_all, is_closing)
    explanations = _Queue(explain_all, is_closing)  # so that a slow explanation holds up no prediction

    @api.exception_handler(TextClsError)
    def refused(request: Request, error: TextClsError) -> Response:
        return _json({"detail": str(error)}, 422)

    @api.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        """FastAPI's own answer would repeat the whole input."""
        first = error.errors()[0]
        cause = f"{'.'.join(str(part)[:40] for part in first['loc'])}: {first['msg']}."
        if "json" not in request.headers.get("content-type", ""):
            cause += " Send JSON, with the header Content-Type: application/json."
        return _json({"detail": cause}, 422)

    @api.get("/health")
    async def health() -> Response:
        """The model's name and labels."""
        return _json({"status": "ok", "model": model.model, "labels": model.trained_.labels})

    @api.post("/predict")
    async def predict(body: Texts, request: Request) -> Response:
        """An answer for each text, as `textcls predict --json` gives. One that cannot be classified has a `reason`."""
        return await predictions.answer(request, body, len(body.texts))

    @api.post("/explain")
    async def explain(body: Question, request: Request) -> Response:
        """What `textcls explain --json` gives."""
        return await explanations.answer(request, body, _BATCH)  # it fills a batch, so its errors are its own

    return api
