"""Training the tries that the playground opens with. Run it as `python -m tools.first_tries`."""

from textcls_core.course.first_tries import FILE, first_setup
from textcls_core.course.player import play
from textcls_core.system.storage import write_json

if __name__ == "__main__":
    write_json(FILE, {language: play(first_setup(language)).model_dump() for language in ("en", "zh")}, indent=None)
