"""Says how much larger footprints make the database of a year of nights, and how much longer
`compare` then takes. Exits 1 if they add more than a tenth."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from scale import YEAR, TimedCommand, store_nights

DAILY_SHARE_CHANGED = 0.02
TOOLKIT_UPGRADES = (120, 240)  # these nights change every kernel


class ChangingFootprints:
    """Each case has three kernels and a copy."""

    def __init__(self) -> None:
        self.rng = random.Random(3)
        self.by_case: dict[str, str] = {}

    def new(self) -> str:
        kernel = {"grid": [8192, 1, 1], "block": [256, 1, 1], "registers": 40}
        kernels = [
            kernel | {"name": name, "code_hash": f"{self.rng.getrandbits(64):016x}"}
            for name in ("gemm<128, 128, 32, __half>", "reduce_rows<float>", "scale")
        ]
        copies = [{"name": "copy device to device", "count": 1, "bytes": 1 << 24}]
        return json.dumps({"kernels": kernels, "copies": copies, "peak_device_bytes": 1 << 28})

    def __call__(self, name: str, night: int) -> str:
        if night in (0, *TOOLKIT_UPGRADES) or self.rng.random() < DAILY_SHARE_CHANGED:
            self.by_case[name] = self.new()
        return self.by_case[name]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfcheck", type=lambda text: Path(text).resolve())
    perfcheck = parser.parse_args().perfcheck
    sizes = []
    for footprints in (None, ChangingFootprints()):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            store_nights(perfcheck, folder, YEAR, footprints)
            if footprints:
                gate = '[[counter]]\nname = "peak_device_bytes"\nbetter = "lower"\n'
                (folder / "perfcheck.toml").write_text(gate)
            compare = TimedCommand("", folder, [str(perfcheck), "compare", "--baseline", "main"], 1)
            for _ in range(5):
                compare.measure()
            database = folder / ".perfcheck/results.db"
            whole = database.stat().st_size
            subprocess.run([perfcheck, "prune"], cwd=folder, check=True, capture_output=True)
            sizes.append((whole, database.stat().st_size))
            title = "with footprints and a gate" if footprints else "without"
            print(f"{title}: {sizes[-1]} bytes, whole and pruned; compare {compare.cpu():.2f} s")
    added = [after / before - 1 for before, after in zip(*sizes, strict=True)]
    print(f"added: {added[0]:.1%} whole, {added[1]:.1%} pruned (at most 10%)")
    return 0 if max(added) <= 0.1 else 1


if __name__ == "__main__":
    sys.exit(main())
