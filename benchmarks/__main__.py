"""Times the service and prints Markdown tables: python -m benchmarks --help"""

import argparse
import importlib
import sys
import tempfile
from contextlib import ExitStack
from functools import partial

from benchmarks.bench import Bench, show
from benchmarks.inputs import Inputs
from harness.servers import Postgres, Process

SUITES = (
    "goals",
    "shapes",
    "reading",
    "interfaces",
    "contests",
    "bystander",
    "operating",
    "scaling",
)
DATABASES = ("sqlite", "postgres")

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("--suites", nargs="+", choices=SUITES, default=SUITES)
parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
parser.add_argument(
    "--peers", default=sys.executable, help="a Python with axelrod, egttools and river"
)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

for database in options.databases:
    for name in options.suites:
        suite = importlib.import_module(f"benchmarks.{name}")
        if database not in getattr(suite, "DATABASES", DATABASES):
            continue
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            url = stack.enter_context(Postgres()).new_database() if database == "postgres" else None
            new_process = partial(Process, folder, database_url=url)
            print(f"\n### {name.title()}, on {database}\n")
            show(*suite.HEADER)
            show(*("---" for _ in suite.HEADER))
            suite.run(stack.enter_context(Bench(new_process, Inputs(options.seed), options.peers)))
