"""`textcls doctor`: which device is used, and whether the models work on it."""

from dataclasses import asdict

import typer

from textcls_core.commands import arguments as given
from textcls_core.commands.output import say, table, to_json


def doctor(device: given.Device = "auto", as_json: given.Json = False) -> None:
    """Say which device will be used and why, and check one model of each family on it against the CPU."""
    import torch

    from textcls_core.device_check import check_device
    from textcls_core.system.devices import cuda_problem, resolve_device

    chosen = resolve_device(device)
    why = "You asked for it." if device != "auto" else cuda_problem() or "PyTorch can compute on your GPU."
    name = f"{chosen} ({torch.cuda.get_device_name(chosen)})" if chosen.type == "cuda" else str(chosen)
    if not as_json:
        say(f"PyTorch {torch.__version__} will use the device {name}. {why}", "")
    checks = list(check_device(str(chosen)))
    if as_json:
        models = [asdict(one) | {"learns": one.learns, "agrees": one.agrees} for one in checks]
        print(to_json({"device": str(chosen), "why": why, "models": models}))
    else:
        rows = [
            [
                one.model,
                "yes" if one.learns else f"NO, {one.accuracy:.0%} right",
                "yes" if one.agrees else f"NO, by {one.difference:.1%}",
                f"{one.texts_per_second:,.0f}",
                f"{one.texts_per_second_on_cpu:,.0f}",
            ]
            for one in checks
        ]
        table(["model", "learns", "same logits as the CPU", "short texts a second", "on the CPU"], rows)
    if not all(one.learns and one.agrees for one in checks):
        raise typer.Exit(1)
