"""Run each benchmark module's `run(bench)` in a fresh process, and print Markdown tables."""

import argparse
import pkgutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import Bench, run_module


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [m.name for m in modules if not m.ispkg and m.name not in ("__main__", "harness")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", default=names, help=f"any of: {', '.join(names)}")
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10], help="multiples of the usual input size")
    parser.add_argument("--no-peers", action="store_true", help="skip the other tools")
    options = parser.parse_args()
    for name in options.names:
        for scale in options.scale:
            print(
                f"\n## {name}, scale {scale}\n\n| Step | Interface | Result | Peak memory |\n|---|---|---|---|",
                flush=True,
            )
            with (
                tempfile.TemporaryDirectory() as folder,
                ProcessPoolExecutor(1, get_context("spawn")) as process,
            ):
                bench = Bench(options.data.resolve(), Path(folder), scale, not options.no_peers)
                process.submit(run_module, name, bench).result()


if __name__ == "__main__":
    main()
