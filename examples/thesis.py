"""From a variation to a table and a figure for a thesis. It writes table.tex and figure.pdf in the current folder.

Run it with: python examples/thesis.py [a corpus's name, or your own file]
"""

import sys

import cgga_swiglu  # noqa: F401  (importing the file registers its model)

from textcls_core import compare

corpus = sys.argv[1] if len(sys.argv) > 1 else "zh-reviews"

# Each model is compared with the first, so the paper's model comes first. A name can have options: "swiglu:layers=2".
models = {"CGGA": "cgga", "CGGA with SwiGLU": "swiglu"}

# One training can be lucky, so each model is trained with three seeds. For the thesis itself, use preset="full".
table = compare(models, corpus, preset="quick", seeds=3, out=["table.tex", "figure.pdf"])

# If the interval of a difference includes 0, report that you found no clear difference. That is a result too.
print(table[["model", "accuracy", "difference", "difference_low", "difference_high"]].to_string(index=False))
