"""Access control: the server answers only requests that carry its secret token."""

from hmac import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from puzzleproof.io.files import MEGABYTE

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 2 * MEGABYTE

_SECURITY_HEADERS = frozendict(
    {
        # 'unsafe-inline' allows the style element inside the stepper's SVG.
        "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
        "style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
)


def create_access_middleware(token: str, port: int) -> Middleware:
    """Return middleware that rejects a foreign `Host` or `Origin`, and a path without `token`."""
    host = f"{HOST}:{port}"

    @web.middleware
    async def check_access(request: web.Request, handler: Handler) -> web.StreamResponse:
        request_token = request.path.lstrip("/").partition("/")[0]
        if (
            request.headers.get("Host") != host
            or request.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or not compare_digest(request_token.encode(errors="replace"), token.encode())
        ):
            raise web.HTTPForbidden(text="Open the address that 'puzzleproof edit' printed.")
        return await handler(request)

    return check_access


async def add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    """Forbid the browser to load from other origins, or to send them the URL as a referrer."""
    response.headers.update(_SECURITY_HEADERS)
