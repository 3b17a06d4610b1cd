"""Made-up footprints for the nights of a `GatedBranch`."""

MEMORY_GATE = '[[counter]]\nname = "peak_device_bytes"\nbetter = "lower"\n'


def case(us=100, peak=1_000_000, syncs=0, **kernel):
    """A case of one kernel, whose fields `kernel` replaces."""
    usual = {"name": "mix", "grid": [8, 1, 1], "block": [256, 1, 1], "registers": 58}
    kernels = [usual | {"code_hash": "c0de"} | kernel]
    return {"us": us, "footprint": {"kernels": kernels, "syncs": syncs, "peak_device_bytes": peak}}


def nights(gate, *cases, **keys):
    return [gate.night({"a": each}, **keys) for each in cases]
