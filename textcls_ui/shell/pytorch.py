"""PyTorch in the app. Importing this module takes seconds, so what is drawn before an answer does without it."""

import streamlit as st
import torch

from textcls_core.system.devices import available_devices, default_device, resolve_device
from textcls_ui.shell import choices, visitor, widgets
from textcls_ui.shell.translations import t

torch.set_num_threads(1)  # a training run has the other cores, and threads that share a core are far slower than one


def pick_device() -> None:
    """The box shows only where there is something to choose."""
    if visitor.is_local() and len(available_devices()) > 1:
        titles = {"auto": f"auto ({resolve_device('auto')})"}
        titles |= {name: name for name in (*available_devices(), default_device()) if name != "auto"}
        with st.sidebar:
            choices.remember("device", widgets.select(t("Device"), "device", titles, default_device()))
