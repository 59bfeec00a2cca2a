"""The editor's web server. Each request contains its draft, so a restart loses nothing."""

import asyncio
import json
import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from puzzleproof.core.errors import InputError, PuzzleproofError
from puzzleproof.editor.access_control import (
    HOST,
    MAX_REQUEST_BYTES,
    add_security_headers,
    create_access_middleware,
)
from puzzleproof.editor.documents import Conflict, Document, Resolution
from puzzleproof.editor.drafts import Draft, Json, parse_draft
from puzzleproof.editor.drawings import Drawing, DrawingStatus, build_menu, select_drawing
from puzzleproof.editor.edits import apply_edit, describe_data_loss
from puzzleproof.editor.jobs import JOBS
from puzzleproof.editor.merging import hash_keys
from puzzleproof.editor.views import build_view, describe_conflict
from puzzleproof.editor.workers import WorkerPool, build_error_message
from puzzleproof.io.files import MEGABYTE
from puzzleproof.pencil.authoring.symmetry import SYMMETRIES
from puzzleproof.pencil.generate.generator import TARGET_DIFFICULTIES
from puzzleproof.pencil.registry import load_all_genres

_PAGE_DIRECTORY = Path(__file__).with_name("page")
_RENDER_DIRECTORY = Path(__file__).parents[1] / "pencil" / "render"
_STATIC_FILES = frozendict(
    {path.name: path for path in (*_PAGE_DIRECTORY.iterdir(), *_RENDER_DIRECTORY.glob("stepper.*"))}
    | {"": _PAGE_DIRECTORY / "index.html"}
)
_CONTENT_TYPES = frozendict({".html": "text/html", ".css": "text/css", ".js": "text/javascript"})
_DEFAULT_PORTS, _MAX_PORT_ATTEMPTS = range(20_000, 30_000), 20


class Editor:
    """One run of the editor on one document."""

    def __init__(self, document: Document, plugins: Sequence[str], timeout: float) -> None:
        self._document, self._plugins, self._timeout = document, plugins, timeout
        self._contents = document.read_contents()
        self._drawings: dict[str, Drawing] = {}  # The latest state of each, by drawing ID.

    @property
    def unsaved_drafts(self) -> dict[str, Draft]:
        """The drafts that have unsaved edits, by drawing ID."""
        return {key: drawing.draft for key, drawing in self._drawings.items() if drawing.is_unsaved}

    async def serve(
        self,
        port: int | None,
        on_ready: Callable[[str], object],
        on_warning: Callable[[str], object],
    ) -> None:
        """Serve on `port`, or a default one, until cancelled. Call `on_ready` with the URL.

        Then call `on_warning` with a message if the default port was unavailable.
        """
        # A browser stores drawings by port, so a document needs the same default in every run.
        default_port = _DEFAULT_PORTS[int(self._document.identity, 16) % len(_DEFAULT_PORTS)]
        ports = range(default_port, default_port + _MAX_PORT_ATTEMPTS) if port is None else [port]
        listener = _create_listener(ports)
        token = secrets.token_urlsafe(24)
        port = listener.getsockname()[1]
        app = web.Application(
            middlewares=[create_access_middleware(token, port), _convert_errors_to_json],
            client_max_size=MAX_REQUEST_BYTES,
        )
        app.on_response_prepare.append(add_security_headers)
        app.router.add_get("/{token}/{name:[^/]*}", _serve_static_file)
        app.router.add_post("/{token}/open", self._open_drawing)
        app.router.add_post("/{token}/edit", self._edit_drawing)
        app.router.add_post("/{token}/save", self._save_drawing)
        app.router.add_post("/{token}/discard", self._discard_drawing)
        app.router.add_post(f"/{{token}}/{{job:{'|'.join(JOBS)}}}", self._stream_job)
        # The page cancels a job by closing its connection.
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        self._pool = WorkerPool(self._plugins, self._timeout)
        try:
            await runner.setup()
            await web.SockSite(runner, listener).start()
            on_ready(f"http://{HOST}:{port}/{token}/")
            if ports[0] not in (0, port):
                on_warning(
                    f"the default port {default_port} is in use, so this is port {port}; a drawing "
                    f"that the browser stored for port {default_port} is not restored until you "
                    "free that port and restart the editor"
                )
            await asyncio.Event().wait()
        finally:
            self._pool.close()
            await runner.cleanup()

    def _get_statuses(self, stored: Json) -> dict[str, DrawingStatus]:
        """Return the status of each drawing that this server knows or the browser has `stored`."""
        find_index, unsaved = self._contents.find_index, self.unsaved_drafts
        statuses = {
            key: DrawingStatus(find_index(drawing.locator), key in unsaved)
            for key, drawing in self._drawings.items()
        }
        identity = self._document.identity
        for key, record in stored.items():
            if record["identity"] == identity:
                index = find_index(record["locator"])
                if index is None and key in statuses:  # Another browser may have saved it since.
                    index = statuses[key].instance_index
                statuses[key] = DrawingStatus(index, record["isUnsaved"] or key in unsaved)
        return statuses

    async def _open_drawing(self, request: web.Request) -> web.Response:
        document, body = self._document, await request.json()
        if document.path:  # Anything else is read only once, since it may be a pipe.
            self._contents = document.read_contents()
        contents, stored = self._contents, body.get("stored", {})
        statuses = self._get_statuses(stored)
        drawing_id, index = select_drawing(
            contents, statuses, body.get("drawingId"), body.get("index")
        )
        statuses.setdefault(drawing_id, DrawingStatus(index, is_unsaved=False))
        latest = self._drawings.get(drawing_id)
        if index:
            locator = contents.create_locator(index)
        else:
            locator = latest.locator if latest else stored[drawing_id]["locator"]
        return web.json_response(
            {
                "identity": document.identity,
                "drawingId": drawing_id,
                "locator": locator,
                "file": document.path.name if document.path else None,
                "isNew": bool(document.path and contents.is_empty),
                "menu": build_menu(contents, statuses, drawing_id),
                "saved": _create_history_entry(contents.drafts[index]) if index else None,
                "latest": _serialize_drawing(latest) if latest else None,
                "genres": {genre.name: genre.title for genre in load_all_genres()},
                "symmetries": SYMMETRIES,
                "grades": TARGET_DIFFICULTIES,
            }
        )

    async def _edit_drawing(self, request: web.Request) -> web.Response:
        """Apply the edits of `request` in order. A rejected edit does not affect the others."""
        body = await request.json()
        draft, rejection, data_loss = parse_draft(body["draft"]), None, None
        for edit in body["edits"]:
            try:
                before, draft = draft, apply_edit(draft, edit)
                data_loss = describe_data_loss(before, edit, draft) or data_loss
            except InputError as error:
                rejection = str(error)
        self._drawings[body["drawingId"]] = Drawing(draft, body["base"], body["locator"])
        return web.json_response(
            build_view(draft) | {"rejection": rejection, "dataLoss": data_loss}
        )

    async def _save_drawing(self, request: web.Request) -> web.Response:
        body = await request.json()
        draft, drawing_id = parse_draft(body["draft"]), body["drawingId"]
        choice = body.get("resolution")
        resolution = Resolution(choice["choice"], choice["diskHash"]) if choice else None
        result = self._document.save_drawing(
            draft.instance, body["base"], body["locator"], resolution
        )
        if isinstance(result, Conflict):
            return web.json_response({"conflict": describe_conflict(result, draft.instance)})
        self._contents, index = result
        merged, draft_hashes = self._contents.drafts[index], hash_keys(draft.instance)
        if (merged.puzzle.width, merged.puzzle.height) == (draft.puzzle.width, draft.puzzle.height):
            merged = replace(draft, instance=merged.instance)  # Retain the locks and the symmetry.
        saved, locator = _create_history_entry(merged), self._contents.create_locator(index)
        self._drawings[drawing_id] = Drawing(merged, saved["base"], locator)
        statuses = self._get_statuses(body["stored"])
        statuses[drawing_id] = DrawingStatus(index, is_unsaved=False)
        # The name is ignored, since appending a drawing may add a suffix to it.
        has_disk_changes = merged.instance != replace(draft.instance, name=merged.instance.name)
        return web.json_response(
            {
                "saved": saved,
                "locator": locator,
                "draftHashes": draft_hashes,
                "hasDiskChanges": has_disk_changes,
                "menu": build_menu(self._contents, statuses, drawing_id),
            }
        )

    async def _discard_drawing(self, request: web.Request) -> web.Response:
        self._drawings.pop((await request.json())["drawingId"], None)
        return web.json_response({})

    async def _stream_job(self, request: web.Request) -> web.StreamResponse:
        """Run a job, and stream each of its messages as one line of JSON."""
        body = await request.json()
        job = self._pool.run_job(request.match_info["job"], body["draft"], body.get("options", {}))
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        with suppress(ConnectionError):
            await response.prepare(request)
            async with aclosing(job):
                async for message in job:
                    await response.write(f"{json.dumps(message)}\n".encode())
        return response


def _serialize_drawing(drawing: Drawing) -> Json:
    return {"draft": drawing.draft.to_json(), "base": drawing.base, "isUnsaved": drawing.is_unsaved}


def _create_history_entry(draft: Draft) -> Json:
    """Return `draft` as its own merge base, hashed after serialization, which omits nulls."""
    data = draft.to_json()
    return {"draft": data, "base": hash_keys(parse_draft(data).instance)}


async def _serve_static_file(request: web.Request) -> web.Response:
    if (path := _STATIC_FILES.get(request.match_info["name"])) is None:
        raise web.HTTPNotFound
    return web.Response(text=path.read_text("utf-8"), content_type=_CONTENT_TYPES[path.suffix])


@web.middleware
async def _convert_errors_to_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        message = f"the request is past the limit of {MAX_REQUEST_BYTES // MEGABYTE} MB"
        return web.json_response({"error": message}, status=413)
    except (PuzzleproofError, OSError) as error:
        return web.json_response(build_error_message(error), status=400)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        return web.json_response({"error": f"the request is malformed: {error!r}"}, status=400)


def _create_listener(ports: Sequence[int]) -> socket.socket:
    """Return a socket that listens on the first of `ports` that is available."""
    for candidate in ports:
        with suppress(OSError, OverflowError):
            return socket.create_server((HOST, candidate))
    raise InputError(f"cannot listen on port {ports[-1]}; choose another with --port")
