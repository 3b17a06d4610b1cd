"""The workloads of real_kernels/, timed from Python. The argument is their library."""

import ctypes
import itertools
import sys

import perfcheck

library = ctypes.CDLL(sys.argv[1])
library.prepare_workload.restype = ctypes.c_char_p
for index in itertools.count():
    name = library.prepare_workload(index)
    if name is None:
        break
    perfcheck.measure(name.decode(), library.launch_workload)
