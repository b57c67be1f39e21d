"""What the operator's and the HTTP API's servers share: every error is answered as problem+json."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from http import HTTPStatus
from importlib.metadata import version

from aiohttp import web
from aiohttp.typedefs import Handler

from pagebinder.contract.errors import ConversionError
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.web.problems import ProblemError, Refusal

log = logging.getLogger(__name__)

PROBLEM_TYPE = "application/problem+json"
# A client that neither reads nor sends for this long gives up its place.
STALL_SECONDS = 60
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "10"}}


async def start(routes: Iterable[web.RouteDef], port: int, shutdown_seconds: float) -> web.AppRunner:
    """Serves the routes on a port. A handler is cancelled when its client leaves."""
    application = web.Application(middlewares=[_answer_problems])
    application.add_routes(routes)
    runner = web.AppRunner(
        application, access_log=None, handler_cancellation=True, shutdown_timeout=shutdown_seconds
    )
    await runner.setup()
    await web.TCPSite(runner, port=port).start()
    return runner


async def show_version(_: web.Request) -> web.Response:
    return web.json_response({"version": version("pagebinder")})


async def send_pdf(
    request: web.Request, blocks: AsyncIterator[bytes], headers: dict[str, str]
) -> web.StreamResponse:
    """Streams a PDF. Once it has begun, a fault shows only as an end short of the Content-Length."""
    block = await anext(blocks, b"")
    response = web.StreamResponse(headers={"Content-Type": "application/pdf", **headers})
    await response.prepare(request)
    try:
        while block:
            await asyncio.wait_for(response.write(block), STALL_SECONDS)
            block = await anext(blocks, b"")
        await response.write_eof()
    except Exception as error:
        log.warning("a download broke off: %r", error)
        if request.transport:
            request.transport.abort()
    return response


@web.middleware
async def _answer_problems(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = {}
    try:
        return await handler(request)
    except ProblemError as error:
        problem = error
    except ConversionError as error:
        problem = ProblemError(error.reason, error.message)
    except ApiError as error:
        problem = ProblemError.with_code(error.status, str(error))
    except web.HTTPClientError as error:
        problem = ProblemError.with_code(error.status, f"{request.method} {request.path}: {error.reason}")
        headers = {name: value for name, value in error.headers.items() if name == "Allow"}
    except Exception:
        log.exception("%s %s failed", request.method, request.path)
        problem = ProblemError(Refusal.INTERNAL_ERROR, "the server's log has the cause")
    body = {
        "type": "about:blank",
        "title": HTTPStatus(problem.code).phrase,
        "status": problem.code,
        "reason": problem.reason,
        "detail": problem.message,
    }
    headers |= _HEADERS.get(problem.code, {})
    return web.json_response(body, status=problem.code, headers=headers, content_type=PROBLEM_TYPE)
