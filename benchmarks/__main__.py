"""Times our code beside its baselines. Each benchmark has a process of its own, so that peak memory is its own."""

import argparse
import os
import platform
import subprocess
import sys
import warnings
from importlib import import_module

from benchmarks import page

MODULES = {
    **dict.fromkeys(("cgga", "han", "flops"), "networks"),
    "graph": "graph",
    **dict.fromkeys(("quick", "press", "pasted", "precision"), "waiting"),
    "snapshots": "watching",
    "starting": "starting",
    "reading": "reading",
    "scaling": "scaling",
    "tricks": "tricks",
    "everyday": "everyday",
    "zero_shot": "zero_shot",
    **dict.fromkeys(("prompts", "asking"), "prompting"),
    **dict.fromkeys(("rivals", "small", "defaults", "taught"), "accuracy"),
    **dict.fromkeys(("tuned", "few", "encoder", "encoding", "setfit", "lora"), "pretrained"),
    **dict.fromkeys(("faithfulness", "hops"), "explanations"),
    "classroom": "serving",
    **dict.fromkeys(("key_cost", "demo"), "lecture_hall"),
    **dict.fromkeys(("play", "crowd"), "playground"),
    **dict.fromkeys(("shares", "doubt", "key", "emotions", "emotions_bert", "http"), "labelling"),
    **dict.fromkeys(("themes", "theme_time"), "themes"),
    "typing": "as_you_type",
    "cluster": "cluster",
    **dict.fromkeys(("faults", "limits"), "faults"),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(MODULES)}; default: all")
    parser.add_argument("--device", default="cpu", help="cpu, cuda or mps")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--write", action="store_true", help="write the tables of docs/performance.md, and run no others"
    )
    given = parser.parse_args()
    if unknown := set(given.names) - set(MODULES):
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    if given.write:
        machine = page.machine(given.device, given.threads)
        if not given.names:
            page.write_block(page.MACHINE, machine)
            given.names = [name for name in page.blocks() if name != page.MACHINE]
        elif page.blocks()[page.MACHINE] != machine:
            parser.error("the page's other tables are from another machine; give no name, to measure all of them")
    if len(given.names) != 1:
        flags = ["--device", given.device, "--threads", str(given.threads)]
        if given.write:
            flags.append("--write")
        codes = [subprocess.call([sys.executable, "-m", "benchmarks", name, *flags]) for name in given.names or MODULES]
        sys.exit(max(map(abs, codes)))

    os.environ.update({f"{library}_NUM_THREADS": str(given.threads) for library in ("OMP", "OPENBLAS", "MKL")})
    import torch

    from benchmarks.measuring import SHOWN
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
    if given.write:
        page.write_block(name, page.table(SHOWN))


if __name__ == "__main__":
    main()
