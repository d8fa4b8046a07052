from textcls_ui import frame
from textcls_ui.words import t

with frame.page("Inside", "Follow a text through the network. Click a stage to see its equation and its real values."):
    from textcls_ui import pickers
    from textcls_ui.views import inside

    (checkpoint,) = pickers.pick_models(most=1, keep=inside.is_network)
    inside.show(checkpoint, pickers.text_box(checkpoint, t("Follow")))
