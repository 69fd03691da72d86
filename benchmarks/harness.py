"""Time a step through one interface, with its peak memory, and print the figure."""

import importlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

import altlexdb


@dataclass
class Bench:
    """`data` holds the public data sets, `folder` is scratch, and `scale` multiplies the usual input size."""

    data: Path
    folder: Path
    scale: int = 1
    peers: bool = True

    @property
    def db(self) -> Path:
        return self.folder / "bench.duckdb"

    def record(self, name: str, value: float, unit: str = "") -> None:
        """Print a figure that is not a time, such as an F1 or a ratio."""
        print(
            f"| {name} | | {value:,.4g} {unit} | |" if value < 1000 else f"| {name} | | {value:,.0f} {unit} | |",
            flush=True,
        )

    def call(self, name: str, step: Callable[[], Any], interface: str = "Python") -> float:
        """Time a function, and return the seconds. Memory is that of this process and its children."""
        return self._measure(name, interface, step, own_memory=True)

    def command(self, name: str, *command: object, interface: str = "peer") -> float:
        """Time a program."""
        words = [str(word) for word in command]
        environment = {**os.environ, "ALTLEXDB_DB": str(self.db)}

        def run() -> None:
            done = subprocess.run(words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            if done.returncode:
                raise RuntimeError(f"{words} failed: {done.stderr[-2000:]}")

        return self._measure(name, interface, run, own_memory=False)

    def cli(self, name: str, *arguments: object) -> float:
        """Time an altlexdb command, by default on `db`."""
        return self.command(name, sys.executable, "-m", "altlexdb", *arguments, interface="CLI")

    def sql(self, name: str, query: str, db: Path | None = None) -> float:
        """Time a query, from opening the file to the last row."""
        return self.call(name, lambda: altlexdb.sql(query, db=db or self.db), "SQL")

    def _measure(self, name: str, interface: str, step: Callable[[], Any], own_memory: bool) -> float:
        process, stop, peaks = psutil.Process(), threading.Event(), [0]

        def watch() -> None:
            while not stop.wait(0.05):
                try:
                    processes = process.children(recursive=True) + [process] * own_memory
                    peaks.append(sum(p.memory_info().rss for p in processes))
                except psutil.Error:
                    continue

        threading.Thread(target=watch, daemon=True).start()
        start = time.perf_counter()
        try:
            step()
        finally:
            stop.set()
        seconds = time.perf_counter() - start
        memory = f"{max(peaks) / 1e6:,.0f} MB" if max(peaks) else ""
        print(f"| {name} | {interface} | {seconds:,.2f} s | {memory} |", flush=True)
        return seconds


def run_module(name: str, bench: Bench) -> None:
    importlib.import_module(f"benchmarks.{name}").run(bench)
