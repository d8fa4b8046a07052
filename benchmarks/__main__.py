"""Measures accuracy, time and memory. Each benchmark has a process of its own, so that peak memory is its own."""

import argparse
import os
import platform
import subprocess
import sys
import warnings
from importlib import import_module

# Each module, with its benchmarks. A benchmark is a function of that name, which takes the device.
_BY_MODULE = {
    "accuracy": ["rivals", "defaults"],
    "as_you_type": ["typing"],
    "cluster": ["cluster"],
    "everyday": ["everyday"],
    "explanations": ["faithfulness", "hops"],
    "faults": ["faults", "limits"],
    "graph": ["graph"],
    "labelling": ["shares", "doubt", "key", "http"],
    "lecture_hall": ["key_cost", "demo"],
    "networks": ["cgga", "han"],
    "playground": ["play", "crowd"],
    "pretrained": ["few", "encoder", "encoding", "setfit"],
    "prompting": ["prompts", "asking"],
    "reading": ["reading"],
    "scaling": ["scaling"],
    "serving": ["classroom"],
    "starting": ["starting"],
    "themes": ["themes", "theme_time"],
    "tricks": ["tricks"],
    "waiting": ["quick", "press", "precision"],
    "watching": ["snapshots"],
    "zero_shot": ["zero_shot"],
}
MODULES = {name: module for module, names in _BY_MODULE.items() for name in names}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(MODULES)}; default: all")
    parser.add_argument("--device", default="cpu", help="cpu, cuda or mps")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    if unknown := set(given.names) - set(MODULES):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    if len(given.names) != 1:
        flags = ["--device", given.device, "--threads", str(given.threads)]
        codes = [subprocess.call([sys.executable, "-m", "benchmarks", name, *flags]) for name in given.names or MODULES]
        sys.exit(max(map(abs, codes)))

    os.environ.update({f"{library}_NUM_THREADS": str(given.threads) for library in ("OMP", "OPENBLAS", "MKL")})
    import torch

    from textcls_core import TextClsWarning
    from textcls_core.system.devices import keep_freed_memory, resolve_device

    warnings.simplefilter("ignore", TextClsWarning)
    warnings.filterwarnings("ignore", "Using padding='same' with even kernel")
    keep_freed_memory()  # for the baselines too
    name = given.names[0]
    device = resolve_device(given.device)
    benchmark = getattr(import_module(f"benchmarks.{MODULES[name]}"), name)
    hardware = torch.cuda.get_device_name() if device.type == "cuda" else platform.machine()
    print(f"{name}: {benchmark.__doc__} [{hardware}, {given.threads} thread(s), torch {torch.__version__}]", flush=True)
    benchmark(device)


if __name__ == "__main__":
    main()
