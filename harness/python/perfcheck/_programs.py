"""The wheel's commands, each of which hands over to the program or the job that it holds."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

_PREFIX = Path(__file__).parent


def main() -> NoReturn:
    job = Path(sys.argv[0]).name.partition("perfcheck-")[2]
    program = _PREFIX / "bin" / "perfcheck"
    os.environ["PERFCHECK_PROGRAM"] = str(program)
    # Python ignores these, and a program inherits that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    file = _PREFIX / "share" / "perfcheck" / "ci" / job if job else program
    os.execv(file, [str(file), *sys.argv[1:]])
