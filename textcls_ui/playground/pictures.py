"""A try, in the view of training."""

from collections.abc import Sequence
from typing import Any

from textcls_core.course.playground import example_of, window_over
from textcls_core.course.turns import Try
from textcls_ui.shell.translations import t
from textcls_ui.watching import view


def watch(key: str, name: str, one: Try, earlier: Sequence[tuple[str, Try]] = (), ahead: int = 0, **more: Any) -> None:
    """`ahead` is the number of tries before it in the queue."""
    has_ended = one.ended  # read before the timeline, which is then complete
    setup = one.setup
    timeline = one.timeline
    example, label = example_of(setup.task, setup.language)
    followed = view.Followed(
        truth=label if setup.followed == example else None,
        window=window_over(timeline.tokens, setup.reach) if setup.reach else (),
    )
    view.show(
        key,
        view.Training(name, timeline),
        setup.job().data,
        earlier=[view.Training(earlier_name, other.timeline) for earlier_name, other in earlier],
        waiting="" if has_ended else waiting(ahead),
        autoplay=True,
        followed=followed,
        **more,
    )


def waiting(ahead: int) -> str:
    return t("You are number {place} in the queue.", place=ahead) if ahead else t("Starting…")
