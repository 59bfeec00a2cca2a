import json
import shutil
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from samples import COMMAND


class EditorServer:
    """A `puzzleproof edit` subprocess, and an HTTP client for it."""

    def __init__(self, directory, *arguments):
        command = [*COMMAND, "edit", "--no-browser", *map(str, arguments)]
        self.process = subprocess.Popen(command, cwd=directory, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.parsed_url = urlsplit(self.url)
        assert self.parsed_url.hostname == "127.0.0.1"

    def send_request(self, path, body=None, headers=()):
        connection = HTTPConnection(self.parsed_url.hostname, self.parsed_url.port, timeout=30)
        path = path if path.startswith("/") else self.parsed_url.path + path
        data = body if body is None or isinstance(body, str) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data, dict(headers))
        return connection.getresponse()

    def post_json(self, path, **body):
        with self.send_request(path, body) as response:
            return json.loads(response.read())

    def stop(self):
        """Terminate the server, and return the rest of its standard output."""
        self.process.terminate()
        return self.process.communicate(timeout=20)[0]


@pytest.fixture(scope="module")
def start_server(tmp_path_factory):
    servers, directory = [], tmp_path_factory.mktemp("editor")

    def start_new_server(*arguments):
        servers.append(EditorServer(directory, *arguments))
        return servers[-1]

    yield start_new_server
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, chromium_sandbox=False)


@pytest.fixture
def open_page(browser):
    """Yield a function that opens a server's page. A script error or external request fails."""
    contexts, errors = [], []

    def record_external_request(request):
        if "//127.0.0.1:" not in request.url:
            errors.append(request.url)

    def open_new_page(server, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", record_external_request)
        page.goto(server.url)
        page.locator("#picture svg").wait_for()
        return page

    yield open_new_page
    for context in contexts:
        context.close()
    assert not errors
