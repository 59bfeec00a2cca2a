"""Job functions for worker processes, in a module so that a worker can import them."""

import os
import signal
import time


def simulate_failure(item):
    if item == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if item == "hang":
        time.sleep(600)
    if item == "slow":
        time.sleep(0.6)
    return item


def format_lost_item(item, error):
    return f"{item}: {error}"
