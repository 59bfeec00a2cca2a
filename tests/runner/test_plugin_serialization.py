import subprocess
import sys

PARENT_SCRIPT = """
import sys
lazy import puzzleproof.encodings.roomshade_cnf
from puzzleproof.runner.plugin_serialization import serialize_by_value

payload = serialize_by_value(lambda: puzzleproof.encodings.roomshade_cnf.encode.__name__, "failed")
assert not {"z3", "numpy"} & sys.modules.keys()
sys.stdout.buffer.write(payload)
"""
WORKER_SCRIPT = """
import pickle, sys

function = pickle.load(sys.stdin.buffer)
assert not {"z3", "numpy"} & sys.modules.keys()
assert function() == "encode"
"""


def test_the_pending_imports_of_puzzleproof_stay_lazy_in_the_parent_and_the_worker():
    parent_command = [sys.executable, "-c", PARENT_SCRIPT]
    payload = subprocess.run(parent_command, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run([sys.executable, "-c", WORKER_SCRIPT], input=payload, check=True)
