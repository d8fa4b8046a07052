"""Release 0.3 kept a student's predictions under another cookie, and some of its questions have been replaced since."""

COOKIE_OF_0_3 = "textcls_course"

# For each lesson, the steps whose predictions are no longer those of release 0.3. The first step is 0.
REPLACED_SINCE_0_3: dict[str, tuple[int, ...]] = {
    "01-tokens": (0, 1, 2),
    "03-word-vectors": (0, 1),
    "04-kernels": (1, 2),
    "05-order": (1,),
    "06-attention": (0, 1),
    "07-heads": (1,),
    "08-dropout": (0, 2),
    "10-no-labels": (0,),
    "11-confusion": (0, 1),
    "12-differences": (0,),
    "13-leakage": (0, 1),
    "14-explanations": (2,),
    "15-bias": (0, 1, 2),
    "16-papers": (0, 1, 2, 3),
}
