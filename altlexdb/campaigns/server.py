"""The web server that workers visit."""

import asyncio
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl
from aiohttp import web
from pydantic import ValidationError

from altlexdb.campaigns.desk import Desk, Refusal, Reply
from altlexdb.campaigns.grading import score_sets
from altlexdb.campaigns.inbox import load_inbox, opened
from altlexdb.campaigns.messages import MAX_REQUEST_BYTES, Message, Start, Work
from altlexdb.campaigns.office import Office
from altlexdb.campaigns.settings import require_campaign
from altlexdb.campaigns.span_tasks import warn_of_untested_labels
from altlexdb.campaigns.status import campaign_status
from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.store.connection import PATIENT_WAIT, Database, database_path, reading

Handler = Callable[[web.Request], Awaitable[web.Response]]

_BODY_SECONDS = 20
_PAGE = Path(__file__).with_name("page")
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action https://*.mturk.com"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "Server": "altlexdb",
}


def serve_campaign(name: str, *, port: int = 8000, host: str = "127.0.0.1", db: Database = None) -> pl.DataFrame:
    """Serve a campaign until Ctrl-C or SIGTERM, and then return its status. Port 0 picks a free one."""
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_serve(name, host, port, db))
    return campaign_status(name, db=db)


async def _serve(name: str, host: str, port: int, db: Database) -> None:
    async with serving(name, host, port, db) as (address, office):
        draining = asyncio.create_task(office.keep_draining())
        # Windows, and any thread but the main one, cannot take signals.
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, draining.cancel)
        log.info("Serving %s at %s (stop with Ctrl-C). To try it: %s?worker=me", name, address, address)
        await draining


@asynccontextmanager
async def serving(name: str, host: str, port: int, db: Database) -> AsyncIterator[tuple[str, Office]]:
    """Listen while the block runs, which gets the address and does the draining."""
    if not 0 <= port <= 65535 or not host:
        raise AltlexError("the server needs a host, and a port from 0 to 65535")
    db = database_path(db).absolute()
    with reading(db, PATIENT_WAIT) as con:
        campaign = require_campaign(con, name)
    with opened(campaign.inbox_path(db), create=True) as inbox:
        with reading(db, PATIENT_WAIT) as con:
            load_inbox(inbox, con, campaign)
            office = Office(Desk(inbox, con, campaign), db)
            if campaign.kind == "spans":
                warn_of_untested_labels(con, name)
        # The first scoring is the slow one, and no worker should wait for it.
        score_sets([])
        runner = web.AppRunner(_application(office), access_log=None, auto_decompress=False, shutdown_timeout=5)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port, backlog=1024).start()
            except OSError as error:
                raise AltlexError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
            yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}/", office
        finally:
            await runner.cleanup()


def _application(office: Office) -> web.Application:
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    for path in _PAGE.iterdir():
        if path.suffix in _TYPES:
            route = "/" if path.name == "index.html" else f"/{path.name}"
            app.router.add_get(route, _constant(path.read_text("utf-8"), _TYPES[path.suffix]))
    app.router.add_get("/api/campaign", _about(office))
    app.router.add_post("/api/start", _endpoint(office, Start, office.desk.start))
    # The browser keeps its own copy of a draft, so a draft need not wait for the disk.
    app.router.add_post("/api/save", _endpoint(office, Work, office.desk.save, flush=False))
    app.router.add_post("/api/submit", _endpoint(office, Work, office.desk.submit))
    app.on_response_prepare.append(_add_headers)
    return app


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _constant(text: str, content_type: str) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        return web.Response(text=text, content_type=content_type)

    return handle


def _about(office: Office) -> Handler:
    """What a preview shows."""
    about = {key: getattr(office.campaign, key) for key in ("kind", "language", "instructions", "set_size")}

    async def handle(request: web.Request) -> web.Response:
        return web.json_response(about)

    return handle


def _endpoint(office: Office, shape: type[Message], act: Callable[[Any], Reply], *, flush: bool = True) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        try:
            message = await _read(request, shape)
            return web.json_response(await office.answer(lambda: act(message), flush=flush))
        except Refusal as refusal:
            return web.json_response({"error": str(refusal)}, status=refusal.status)

    return handle


async def _read(request: web.Request, shape: type[Message]) -> Message:
    # Another site's form cannot send this type without asking first.
    if request.content_type != "application/json":
        raise Refusal(415, "send application/json")
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise Refusal(413, f"a request may have at most {MAX_REQUEST_BYTES:,} bytes")
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return shape.model_validate_json(await request.read())
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise Refusal(408, "the request did not arrive whole") from None
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise Refusal(400, f"{'.'.join(map(str, first['loc']))[:80] or 'request'}: {first['msg']}") from None
