import pandas as pd
from samples import trained, write_csv


def test_a_cell_with_no_words_gets_no_label_and_is_counted(textcls, home, tmp_path):
    trained("svm").save(tmp_path / "model")
    cells = ["A lovely day", "A filthy room", "-99", "-99", "https://example.com/lovely", "N/A"]
    survey = write_csv(tmp_path / "survey.csv", [("id", "text"), *enumerate(cells)])
    said = textcls("predict", tmp_path / "model", "--file", survey, "--out", tmp_path / "out.csv").out
    assert "good: 1 (50.0%)" in said and "left out of these shares: 4" in said
    rows = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert rows.predicted_label.tolist() == ["good", "bad", "", "", "", ""]
    assert set(rows.note[2:]) == {"Not classified: it has no words."}
