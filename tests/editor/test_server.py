import json

import psutil
import pytest
from samples import AMBIGUOUS, UNIQUE

from puzzleproof.editor.workers import WORKER_COUNT

LAZY_IMPORT_PLUGIN = """
lazy from puzzleproof.constraints.types import Count
from puzzleproof import Genre, register, rule
from puzzleproof.pencil.model.clues import NUMBERS

@rule("blank", "No cell is shaded.", ["shading"])
def blank(board, variables):
    yield Count(tuple(variables.shaded), 0, 0)

register(Genre("blank", [blank], NUMBERS))
"""


@pytest.fixture(scope="module")
def server(start_server):
    return start_server(AMBIGUOUS, "--port=0")


def send_edits(server, edits):
    document_info = server.post_json("open", index=1)
    identifiers = {"drawingId": document_info["drawingId"], "locator": document_info["locator"]}
    return server.post_json("edit", edits=edits, **document_info["saved"], **identifiers)


def test_the_server_listens_only_on_the_loopback_address(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [socket.laddr.ip for socket in sockets if socket.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(("path", "body"), [("", None), ("main.js", None), ("open", {})])
def test_a_request_needs_the_token_and_a_matching_host_and_origin(server, path, body):
    accepted = server.send_request(path, body, {"Origin": f"http://{server.parsed_url.netloc}"})
    assert accepted.status == 200
    assert "default-src 'none'" in accepted.headers["Content-Security-Policy"]
    rejected = [
        server.send_request(f"/{path}", body),
        server.send_request(f"{server.parsed_url.path[:-2]}/{path}", body),
        server.send_request(f"/%C3%A9/{path}", body),
        server.send_request(path, body, {"Host": f"elsewhere.invalid:{server.parsed_url.port}"}),
        server.send_request(path, body, {"Origin": "http://elsewhere.invalid"}),
        server.send_request(path, body, {"Origin": "null"}),
    ]
    assert {response.status for response in rejected} == {403}


@pytest.mark.parametrize("path", ["stepper.js", "stepper.css"])
def test_the_stepper_assets_are_served(server, path):
    assert server.send_request(path).status == 200


def test_a_path_outside_the_static_files_is_not_found(server):
    assert {server.send_request(path).status for path in ("..%2Fserver.py", "../server.py")} == {
        404
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), ("[]", 400), ({"draft": {"toml": 1}}, 400), (" " * (2**21 + 1), 413)],
    ids=["truncated", "a list", "a wrong type", "too large"],
)
def test_a_malformed_request_gets_a_json_error(server, body, status):
    response = server.send_request("edit", body)
    assert (response.status, "error" in json.load(response)) == (status, True)


def test_closing_a_connection_releases_its_worker(server):
    draft = server.post_json("open")["saved"]["draft"]
    edits = [{"do": "genre", "name": "slitherlink"}, {"do": "resize", "width": 60, "height": 60}]
    slow_draft = send_edits(server, edits)["draft"]
    for _ in range(WORKER_COUNT + 1):
        server.send_request("findings", {"draft": slow_draft}).close()
    assert server.post_json("verdict", draft=draft)["verdict"] == "multiple"


def test_a_worker_loads_a_plugin_that_has_a_lazy_import(start_server, tmp_path):
    (plugin := tmp_path / "blank.py").write_text(LAZY_IMPORT_PLUGIN)
    server = start_server("--plugin", plugin, "--genre=blank", "--port=0")
    draft = server.post_json("open")["saved"]["draft"]
    assert server.post_json("verdict", draft=draft)["verdict"] == "unique"


def test_stopping_prints_the_unsaved_drawing_and_leaves_no_process(server, cli, tmp_path):
    edits = [{"do": "paste", "text": UNIQUE}]
    send_edits(server, edits)
    children = psutil.Process(server.process.pid).children()
    (tmp_path / "printed.toml").write_text(server.stop())
    assert (server.process.returncode, cli("verify", "printed.toml").status) == (0, 0)
    survivors = psutil.wait_procs(children, timeout=0.5)[1]
    assert not [child for child in survivors if child.status() != psutil.STATUS_ZOMBIE]


def test_a_busy_default_port_is_reported(start_server, tmp_path, capfd):
    first, second = (start_server(tmp_path / "new.toml") for _ in range(2))
    second.post_json("open")
    assert f"is in use, so this is port {second.parsed_url.port}" in capfd.readouterr().err
    assert first.parsed_url.port != second.parsed_url.port
