"""A slow library in a process of its own, so that it loads while the scores are read.

It is a plain child interpreter: unlike multiprocessing, that needs no main guard and works the same everywhere.
"""

import gc
import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

CHARTS, PDF = "reportgen.presenting.charts.draw", "reportgen.presenting.formats.pdf"


class Helpers:
    """Calls a module's `run`: in a child, if one was started for it, and otherwise here."""

    def __init__(self) -> None:
        self._children: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, module: str) -> None:
        if (os.cpu_count() or 1) > 1 and sys.executable:
            command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({module!r})"]
            self._children[module] = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )

    def submit(self, module: str, *arguments: Any) -> Callable[[], Any]:
        """Returns a function that waits for the answer."""

        def here() -> Any:
            return importlib.import_module(module).run(*arguments)

        if module not in self._children:
            return here
        pool = ThreadPoolExecutor(1)
        exchange = pool.submit(self._children[module].communicate, pickle.dumps(arguments))
        pool.shutdown(wait=False)
        # A child that failed gives nothing: the same call here then raises its error in the open.
        return lambda: pickle.loads(answer) if (answer := exchange.result()[0]) else here()

    def close(self) -> None:
        for child in self._children.values():
            child.kill()


def serve(module: str) -> None:
    gc.set_threshold(200_000)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    run = importlib.import_module(module).run
    answers.write(pickle.dumps(run(*pickle.load(sys.stdin.buffer))))
    answers.flush()
    os._exit(0)
