"""`compare`, in Python and on the command line."""

import csv
import shutil

import pytest
from samples import planted, planted_csv, tiny, trained, write_csv

from textcls_core import TextClsError, TextClsWarning, compare, load_corpus
from textcls_core.checkpoints import listing
from textcls_core.checkpoints.archive import as_zip
from textcls_core.checkpoints.run_folder import RunFolder
from textcls_core.evaluation.comparison import Comparison
from textcls_core.evaluation.intervals import wilson
from textcls_core.experiments.comparing import model_and_options
from textcls_core.job import Job, train_and_save
from textcls_core.runs.run import create

NEW = planted(60, seed=5)


@pytest.fixture
def data(home, tmp_path):
    return planted_csv(tmp_path / "data.csv")


@pytest.fixture
def new(tmp_path):
    return write_csv(tmp_path / "new.csv", [("text", "label"), *zip(*NEW, strict=True)])


@pytest.fixture(scope="module")
def weak():
    return tiny("svm", max_length=2).fit(*planted())


def test_names_are_trained_over_seeds(data):
    corpus = load_corpus(data)
    table = compare(["svm", tiny("lstm", epochs=1, max_length=3)], corpus, seeds=2, preset="quick")
    svm, lstm = table.to_dict("records")
    models = [
        tiny("lstm", seed, epochs=1, max_length=3).fit(*corpus.train.T.to_numpy(), corpus.validation.T.to_numpy())
        for seed in (0, 1)
    ]
    accuracies = [model.score(corpus.test.text, corpus.test.label) for model in models]
    right = Job(model="svm", data=str(data), preset="quick").run().test_.answered.right
    assert (svm["model"], svm["accuracy"], svm["difference"], svm["texts"]) == ("svm", right.mean(), 0, 32)
    assert [svm["low"], svm["high"]] == pytest.approx(wilson(right.sum(), 32))
    assert lstm["accuracy"] == pytest.approx(sum(accuracies) / 2) and lstm["parameters"] == models[0].card_.parameters
    assert (
        lstm["difference_low"] < lstm["difference"] == pytest.approx(lstm["accuracy"] - svm["accuracy"])
        and lstm["seeds"] == 2
    )


def test_trained_models_are_paired_text_by_text(new, weak):
    table = compare([trained("svm"), weak], new)
    pair = Comparison(weak.evaluate(*NEW), trained("svm").evaluate(*NEW))
    assert table.model.tolist() == ["svm", "svm (2)"] and pair.interval[1] < 0
    assert table.loc[1, ["difference", "difference_low", "difference_high"]].tolist() == [
        pair.difference,
        *pair.interval,
    ]


def test_what_one_model_has_seen_is_left_out_for_all(new):
    texts, labels = planted()
    peeker = tiny("svm").fit(texts + NEW[0][:10], labels + NEW[1][:10])
    with pytest.warns(TextClsWarning) as warned:
        table = compare({"honest": trained("svm"), "peeker": peeker}, new)
    assert table.texts.tolist() == [50, 50] and str(warned[0].message).endswith("could not read them: 10.")


@pytest.mark.parametrize(
    ("models", "settings", "message"),
    [
        ([], {}, "at least one model"),
        (["gpt"], {}, "no model 'gpt'"),
        (["zh-reviews/gpt"], {}, "no checkpoint"),
        ([3], {}, "not int"),
        (["gpt:layers=2"], {}, "no model 'gpt'"),
        (["svm:layers=2"], {}, "svm has no option 'layers'"),
        (["svm:c=much"], {}, "valid number"),
        (["svm:4"], {}, "Write a model's options as in"),
        (["svm:c=1,c=2"], {}, "sets c twice"),
        (["zh-reviews/svm:c=1"], {}, "trained already"),
        (["svm"], {"out": "table.doc"}, "End the name with"),
        (["svm"], {"seeds": 0}, "at least one seed"),
        (["svm"], {"split": "all"}, "only be compared on a test split"),
    ],
)
def test_mistakes_are_refused_by_name(data, models, settings, message):
    with pytest.raises(TextClsError, match=message):
        compare(models, data, **settings)


def test_models_saved_from_python_and_zips_are_compared_on_data(textcls, tmp_path, new, weak):
    trained("svm").save(tmp_path / "a")
    weak.save(tmp_path / "b")
    (tmp_path / "b.zip").write_bytes(as_zip(listing.find(tmp_path / "b")))
    assert "--data" in textcls("compare", tmp_path / "a", tmp_path / "b").refusal
    result = textcls("compare", tmp_path / "a", tmp_path / "b.zip", "--data", new, "--json").json
    assert result["better"] == str(tmp_path / "a") and result["difference"] == pytest.approx(1 - weak.score(*NEW))


@pytest.mark.parametrize("command", ["predict", "explain", "evaluate"])
def test_every_command_takes_a_zip(textcls, tmp_path, data, command):
    trained("svm").save(tmp_path / "model")
    packed = shutil.make_archive(str(tmp_path / "packed"), "zip", tmp_path, "model")
    rest = [data if command == "evaluate" else "A lovely day", "--json"]
    assert textcls(command, packed, *rest).json == textcls(command, tmp_path / "model", *rest).json
    (tmp_path / "packed.zip").write_bytes(b"PK")
    assert "packed.zip" in textcls(command, packed, *rest).refusal


def test_a_table_file_keeps_a_name_as_text(textcls, tmp_path, new, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "=a_b&[c]%"
    trained("svm").save(name)
    for suffix in ("csv", "md", "tex"):
        assert textcls("compare", name, "svm", "--data", new, "--out", f"table.{suffix}").code == 0
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        first, second = csv.DictReader(file)
    assert (first["model"], float(first["accuracy"]), second["model"]) == (f"'{name}", 1, "svm")
    assert r"| =a\_b\&\[c\]% | 100.0% |" in (tmp_path / "table.md").read_text(encoding="utf-8")
    assert r"=a\_b\&{[}c]\% & 100.0\% &" in (tmp_path / "table.tex").read_text(encoding="utf-8")
    assert ".tex, .svg, .png or .pdf" in textcls("compare", "zh-reviews", "--out", "table.doc").refusal


def test_a_corpus_name_that_was_used_twice_mixes_no_test_sets(textcls, home, tmp_path):
    for count in (100, 160):
        job = Job(model="svm", data=str(planted_csv(tmp_path / "mine.csv", count)))
        train_and_save(job, job.corpus(), tmp_path / "model")
        create("model", {}, model=tmp_path / "model")
    first = textcls("compare", "mine", "--json")
    assert [row["name"] for row in first.json] == [listing.of_run(RunFolder(1)).name]
    other = first.err.split("See: ")[1].strip().rstrip(".")
    assert [row["name"] for row in textcls("compare", other, "--json").json] == ["mine/svm-run2"]


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("cgga", ("cgga", {})),
        ("cgga:kernel_size=5,layers=2", ("cgga", {"kernel_size": "5", "layers": "2"})),
        ("cgga: kernel-size = 5， layers=2", ("cgga", {"kernel_size": "5", "layers": "2"})),
        (r"han:user_dictionary=C:\a,b.txt,layers=2", ("han", {"user_dictionary": r"C:\a,b.txt", "layers": "2"})),
        ("hf:owner/name", None),
        ("https://huggingface.co/owner/name?a=1", None),
        (r"C:\models\lr=1", None),
        ("C:/models/lr=1", None),
        ("zh-reviews/cgga", None),
    ],
)
def test_a_name_is_a_model_with_options_or_a_checkpoint(name, read):
    assert model_and_options(name) == read


def test_a_comparison_lists_what_differs_everywhere(textcls, data, tmp_path):
    names = ["svm", "svm:max_length=2,c=3"]
    command = ["compare", *names, "--data", data, "--preset", "quick"]
    rows = textcls(*command, "--json").json
    assert [row["settings"] for row in rows] == [{"max_length": 1000, "c": 1}, {"max_length": 2, "c": 3}]
    assert {(row["corpus"], row["preset"]) for row in rows} == {("data", "quick")} and rows[1]["difference"] < -0.2
    assert "with --data" in textcls("compare", *names).refusal
    said = textcls(*command).out
    assert "Corpus: data. Preset: quick." in said and "svm has max_length=1000, c=1.0" in said

    files = [tmp_path / f"python.{suffix}" for suffix in ("tex", "md", "csv", "svg")]
    assert compare(names, data, preset="quick", out=files).settings.tolist() == [row["settings"] for row in rows]
    latex, markdown, sheet, chart = (file.read_text(encoding="utf-8-sig") for file in files)
    assert textcls(*command, "--out", tmp_path / "command.tex").code == 0
    assert (tmp_path / "command.tex").read_text(encoding="utf-8") == latex
    headings = latex.splitlines()[2].split(" & ")
    assert len(set(headings)) == len(headings) and "& $-$" in latex and "-" not in latex.replace("$-$", "")
    assert all(row in latex for row in ("corpus & data & data", "preset & quick & quick", r"max\_length & 1000 & 2"))
    assert "| c | 1.0 | 3.0 |" in markdown and 'data,quick,"max_length=2, c=3.0"' in sheet
    assert "Preset: quick" in chart and "has max_length=2, c=3.0" in chart


def test_differences_that_a_preset_or_a_checkpoint_hides_are_listed(home, tmp_path, weak):
    data = write_csv(tmp_path / "data.csv", [("text", "label"), *zip(*planted(seed=9), strict=True)])
    full, quick, saved = compare(["svm", "svm:preset=quick", weak], data).settings
    assert (full["preset"], quick["preset"]) == ("full", "quick") and full["train_tokens"] != quick["train_tokens"]
    assert (full["trained_on"], saved["trained_on"], saved["max_length"]) == ("data", None, 2)


def test_python_never_writes_over_the_corpus(data):
    with pytest.raises(TextClsError, match="is the corpus"):
        compare(["svm"], data, out=data)
