"""Stores what the shipped lessons show of pretrained models. Run it as `python -m tools.pretrained_results`."""

from textcls_core.course.lessons import SHIPPED, read_lesson
from textcls_core.course.pretrained_results import FILE, WORK
from textcls_core.system.storage import write_json

if __name__ == "__main__":
    views = [view for path in sorted(SHIPPED.glob("*.md")) for step in read_lesson(path).steps for view in step.views]
    jobs = [(view.page, *view.choices["text"], *view.choices.get("class", [])) for view in views if view.page in WORK]
    write_json(FILE, {"|".join(job): WORK[job[0]](*job[1:]) for job in jobs})
