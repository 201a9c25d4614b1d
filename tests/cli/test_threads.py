"""OpenBLAS is kept to one thread, which takes a setting that is made before it is loaded."""

import os
import subprocess
import sys

WATCH = """
import os, sys

def report(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        print(os.environ.get("OPENBLAS_NUM_THREADS"), flush=True)
        os._exit(0)

sys.addaudithook(report)
sys.argv = ["arena", "serve", "--port", "0"]
from app.cli import main
main()
"""


def test_a_server_limits_openblas_before_numpy_is_imported():
    unset = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    assert subprocess.check_output([sys.executable, "-c", WATCH], env=unset, text=True) == "1\n"
