"""Simulated histories that the tests of the reports store and then render."""

import random
from datetime import timedelta

from bench.simulated_nights import FIRST_NIGHT, measured_case, night_lines, noisy_rounds
from sandbox import Sandbox

NIGHTS = 36
TUNED, NEW_DRIVER, SLOWED, BROKEN = 10, 18, 32, 34  # the nights on which things happen
OTHER_GPU = "Other GPU"

HOSTILE_NAMES = [
    "</script><script>window.injected = 1</script>",
    "<img src=x onerror='window.injected = 1'>",
    "a|b `c` **d** [e](https://example.invalid) @someone",
    "quotes \"double\" 'single' &amp; ]]> <!--",
    "::error::from a name",
    "line\n::error::from its second line",
    "##[error]an older command",
    "bell\a escape\x1b[31m return\r reversed\u202e",
    "#q=1&case=2 %41+{data}",
    "__proto__",
    "畳み込み/µ/😀",
]
HOSTILE_TEXT = "<script>window.injected = 1</script>|\"'\x1b[2J\n::error::from a text"


def date_of(night):
    return (FIRST_NIGHT + timedelta(days=night)).strftime("%Y-%m-%d")


def simulated_cases(levels, rng):
    """A level of None is a failed case. Each moves 16.75 MB: half the card's peak in 10 µs."""
    return [
        measured_case(name, noisy_rounds(level, 5, 8, rng) if level else [], 16.75e6)
        for name, level in levels.items()
    ]


def store(sandbox, runs):
    sandbox.perfcheck("import", sandbox.write("runs.jsonl", "".join(runs)))


def written_page(sandbox):
    sandbox.perfcheck("report", "--output", "report.html")
    return sandbox.path / "report.html"


def levels_of(night):
    levels = {
        "add/steady": 10_000,
        "add/tuned": 40_000 if night < TUNED else 20_000,
        "dot/slowed": 50_000 if night < SLOWED else 55_000,
        "sum/broken": 900_000 if night < BROKEN else None,
    }
    return levels | ({"sum/dropped": 2_000_000} if night < NIGHTS - 1 else {})


def dot_footprint(night):
    grid = [64 if night < SLOWED else 4096, 1, 1]
    kernel = {"name": "dot<float>", "grid": grid, "block": [256, 1, 1], "code_hash": "c0de"}
    return {"kernels": [kernel], "peak_device_bytes": 8e6 if night < TUNED else 12e6}


def eventful_repository(path):
    """A commit a night, measured on two cards in turn; a second GPU model sees no change."""
    repo = Sandbox(path)
    repo.git("init", "--quiet", "--initial-branch", "main")
    repo.git("remote", "add", "origin", "https://someone:secret@example.invalid/team/kernels.git")
    repo.commits = [repo.commit(message=f"Night {night}") for night in range(NIGHTS)]
    rng = random.Random(1)
    runs = []
    for night, commit in enumerate(repo.commits):
        keys = {
            "card": f"card-{'ab'[night % 2]}",
            "driver": "575.57.08" if night < NEW_DRIVER else "580.178.04",
            "environment": {"cuda_runtime": "12.9" if night < SLOWED else "13.0"},
        }
        cases = simulated_cases(levels_of(night), rng)
        cases[2]["footprint"] = dot_footprint(night)
        runs.append(night_lines(night, commit, cases, **keys))
        other = simulated_cases({"dot/slowed": 80_000}, rng)
        runs.append(night_lines(night, commit, other, gpu=OTHER_GPU))
    store(repo, runs)
    return repo


H100, H200 = "NVIDIA H100 80GB HBM3", "NVIDIA H200"
GEMM_SIZES = [256, 1024, 4096]
GEMM_RATES = {"cublas": 40e3, "ours": 20e3}  # operations per nanosecond on the H100, at 4096
TUNING_NIGHTS, OURS_TUNED, ADD_SLOWED, DROPPED = 24, 8, 16, 21


def gemm_case(variant, size, speed, rng):
    operations = 2 * size**3
    level = operations / (GEMM_RATES[variant] * speed * (size / 4096) ** 0.5)
    case = measured_case(f"gemm/{variant}/{size}", noisy_rounds(level, 5, 4, rng), 12 * size**2)
    return case | {"operations": operations}


def tuning_cases(night, speed, rng):
    speeds = {"cublas": speed, "ours": speed if night >= OURS_TUNED else 0.7 * speed}
    levels = {"cub_add_2m": 9_000 if night < ADD_SLOWED else 11_000, "add_2m": 10_000}
    levels |= {"a_rather_long_name_of_a_kernel/134217728": 900_000}
    levels |= {f"square/{n}/{n}": n * 100 for n in (64, 128)}
    levels |= {f"copy/Block={b} Elements=2^{e}": 2**e / b for b in (64, 128) for e in (20, 22, 24)}
    levels |= {"dropped": 5_000} if night < DROPPED else {}
    gemms = [gemm_case(name, size, speeds[name], rng) for name in speeds for size in GEMM_SIZES]
    return gemms + simulated_cases({name: ns / speed for name, ns in levels.items()}, rng)


def tuning_repository(path):
    """Families of cases on two models. The H200 is 25% faster, and skips the last night but one."""
    repo = Sandbox(path)
    repo.git("init", "--quiet", "--initial-branch", "main")
    repo.commits = [repo.commit(message=f"Night {night}") for night in range(TUNING_NIGHTS)]
    rng = random.Random(1)
    runs = []
    for night, commit in enumerate(repo.commits):
        keys = {"environment": {"cuda_runtime": "12.9" if night < DROPPED else "13.0"}}
        runs.append(night_lines(night, commit, tuning_cases(night, 1, rng), gpu=H100, **keys))
        if night != TUNING_NIGHTS - 2:
            cases = tuning_cases(night, 1.25, rng)
            runs.append(night_lines(night, commit, cases, gpu=H200, peak_bytes_per_second=4.8e12))
    store(repo, runs)
    return repo


A100 = "NVIDIA A100"
UNTIDY_NIGHTS, A100_NIGHTS, FLASH_FAILS, GAINED, SWITCHED, STRIDE_SLOWED = 30, 12, 8, 5, 15, 27


def untidy_cases(night, slowness, rng):
    levels = {
        "attn/flash": 10_000,
        "attn/naive": 30_000 if night < GAINED else 21_000,
        "steady": 10_000,
        "driver_gain": 10_000 if night < SWITCHED else 7_000,
        "driver_loss": 10_000 if night < SWITCHED else 13_000,
        "stairs": 10_000 * 1.04 ** (max(night - 8, 0) // 4),
        "stride": 10_000 if night < STRIDE_SLOWED else 12_000,
    }
    levels = {f"{name}/64": slowness * ns for name, ns in levels.items()}
    (retimed,) = simulated_cases({"retimed": 10_000 if night < 20 else 7_000}, rng)
    return [*simulated_cases(levels, rng), retimed | {"method": f"events/{1 + (night >= 20)}"}]


def untidy_repository(path):
    """The H100 gets a new driver, skips the night before `stride` slows, and ends with a run of an
    unmerged branch. The A100 stops early, and its last two runs are dirty and of that branch."""
    repo = Sandbox(path)
    repo.git("init", "--quiet", "--initial-branch", "main")
    repo.commits = [repo.commit(message=f"Night {night}") for night in range(UNTIDY_NIGHTS)]
    repo.git("checkout", "--quiet", "-b", "trial")
    trial = repo.commit()
    repo.git("checkout", "--quiet", "main")
    rng = random.Random(1)
    runs = []
    for night, commit in enumerate(repo.commits):
        if night != STRIDE_SLOWED - 1:
            keys = {"gpu": H100, "driver": "575.1" if night < SWITCHED else "580.1"}
            runs.append(night_lines(night, commit, untidy_cases(night, 1, rng), **keys))
        if night < A100_NIGHTS:
            cases = untidy_cases(0, 2, rng)
            if night >= FLASH_FAILS:
                cases[0] = measured_case("attn/flash/64", [])
            runs.append(night_lines(night, commit, cases, gpu=A100))
    fast = untidy_cases(0, 0.1, rng)
    runs.append(night_lines(20, repo.commits[A100_NIGHTS - 1], fast, gpu=A100, dirty=True))
    fast += simulated_cases({"attn/trial/64": 50_000}, rng)
    runs += [night_lines(UNTIDY_NIGHTS, trial, fast, gpu=g, branch="trial") for g in (A100, H100)]
    store(repo, runs)
    return repo


TRAINING_NIGHTS, EARLY_UPGRADE, SPILLED, HOST_SLOWED, UPGRADED = 20, 5, 13, 15, 17


def training_cases(night, rng):
    def traced(name, passes):
        (case,) = simulated_cases({name: passes * 1e6}, rng)
        for each in case["rounds"]:
            idle = passes * (1e5 if night < HOST_SLOWED else 6e5) * rng.gauss(1, 0.01)
            each["counters"] = {"elapsed": passes * 1e6 + idle, "gpu_idle_ns": idle}
        return case | {"method": "trace/2", "bytes": 0}

    spills = night >= SPILLED
    kernel = {"name": "mix_values<float, 128, true>", "grid": [64, 1, 1], "block": [256, 1, 1]}
    kernel |= {"registers": 32, "spill_bytes": 152} if spills else {"registers": 58}
    levels = {f"mix/{n}": n * (800 + n if spills else 100) for n in (64, 128)}
    mixes = [case | {"footprint": {"kernels": [kernel]}} for case in simulated_cases(levels, rng)]
    levels = {"triton/softmax": 50_000 if night < UPGRADED else 60_000}
    levels |= {"late": 5000} if night else {}
    return [traced("train", 20), traced("train/step", 1), *mixes, *simulated_cases(levels, rng)]


def training_repository(path):
    """Three findings: a bisected spill, a step that waits for the host, and an upgrade.
    The first night has a card of its own, and no `late`."""
    repo = Sandbox(path)
    repo.git("init", "--quiet", "--initial-branch", "main")
    subjects = [f"Night {night} of tuning the mixer" for night in range(TRAINING_NIGHTS)]
    repo.commits = [repo.commit(message=subject) for subject in subjects]
    rng = random.Random(1)
    runs = []
    for night, commit in enumerate(repo.commits):
        version = f"3.{4 + (night >= EARLY_UPGRADE) + (night >= UPGRADED)}.0"
        triton = {"name": "triton", "version": version, "digest": version, "package": True}
        inputs = [{"commands": ["triton"], "checkout": commit, "dependencies": [triton]}]
        keys = {"card": f"card-{'bc'[night % 2] if night else 'a'}", "inputs": inputs}
        if night != SPILLED - 1:
            runs.append(night_lines(night, commit, training_cases(night, rng), **keys))
    good, culprit, bad = repo.commits[SPILLED - 2 : SPILLED + 1]
    answer = {"bisected": f"{good}..{bad} time of mix/128", "bisection": "named", "good": good}
    runs.append(night_lines(TRAINING_NIGHTS, culprit, [], purpose="paired", settings=answer))
    store(repo, runs)
    return repo


def store_levels(sandbox, commits, levels):
    """A run of each commit, a night apart."""
    rng = random.Random(1)
    nights = enumerate(zip(commits, levels, strict=True))
    store(
        sandbox,
        [night_lines(i, commit, simulated_cases(each, rng)) for i, (commit, each) in nights],
    )


def hostile_folder(path):
    """Every hostile name is 50% slower. The branch, a note and a failure's message are hostile."""
    folder = Sandbox(path)
    rng = random.Random(1)
    before = simulated_cases(dict.fromkeys([*HOSTILE_NAMES, "fails"], 10_000), rng)
    after = simulated_cases(dict.fromkeys(HOSTILE_NAMES, 15_000), rng)
    after.append(measured_case("fails", []) | {"message": HOSTILE_TEXT})
    keys = {"branch": HOSTILE_TEXT, "notes": [HOSTILE_TEXT], "environment": {"host": HOSTILE_TEXT}}
    store(folder, [night_lines(0, "a" * 40, before), night_lines(1, "b" * 40, after, **keys)])
    return folder


def thousand_cases(path, slowed):
    """The first `slowed` cases are slower, each by more than the one before."""
    names = [f"gemm/half/row_major/tile_128x128/{number}" for number in range(1000)]
    after = {name: 10_000 + (2000 + 500 * i) * (i < slowed) for i, name in enumerate(names)}
    folder = Sandbox(path)
    nights = []
    for night, levels in enumerate([dict.fromkeys(names, 10_000), after]):
        cases = [measured_case(name, [[ns], [ns + 10], [ns - 10]]) for name, ns in levels.items()]
        nights.append(night_lines(night, "ab"[night] * 40, cases))
    store(folder, nights)
    return folder
