import numpy as np
import pandas as pd
import pytest

import hslib
from hslib.scoring import audit, labelling


@pytest.fixture
def scored():
    """A classifier that cries wolf in group b."""
    random = np.random.RandomState(0)
    group = random.choice(["a", "b"], 5000)
    label = random.rand(5000) < np.where(group == "a", 0.3, 0.1)
    hate = (0.3 * label + 0.25 * (group == "b") + 0.55 * random.rand(5000)).clip(max=1)
    table = {"group": group, "label": label * 1, "hate_probability": hate}
    return pd.DataFrame(table).assign(hate_label=(hate > 0.5) * 1, text=lambda t: t.index.map(str))


def test_estimates_are_unbiased_and_their_intervals_cover_the_truth(scored):
    truth = scored.groupby("group")["label"].mean()
    samples = [audit.draw_sample(scored, 200, "group", seed) for seed in range(40)]
    found = pd.concat([audit.prevalence(sample, "group") for sample in samples])
    means = found.groupby("group")[["flagged", "prevalence"]].mean()
    assert means["flagged"]["b"] > means["flagged"]["a"]
    assert means["prevalence"].tolist() == pytest.approx(truth.tolist(), abs=0.02)
    assert found["group"].map(truth).between(found["low"], found["high"]).mean() >= 0.88
    quality = pd.concat([audit.precision_recall(sample, "group", [0.5]) for sample in samples])
    precision = scored.query("hate_label == 1")["label"].mean()
    assert quality["precision"].mean() == pytest.approx(precision, abs=0.02)


def test_sheet_comes_back_sorted_and_is_never_replaced(scored, tmp_path):
    sample, path = audit.draw_sample(scored, 20), tmp_path / "sheet.xlsx"
    labelling.write_sheet(sample, path)
    with pytest.raises(hslib.HslibError, match=r"20 posts in .* await a label"):
        labelling.read_labels(sample, path)
    hslib.write_frame(sample[["text", "label"]].sort_index().reset_index(names="row"), path)
    labelling.write_sheet(sample, path)
    assert labelling.read_labels(sample, path).tolist() == sample["label"].tolist()
    with pytest.raises(hslib.HslibError, match="another sample"):
        labelling.read_labels(audit.draw_sample(scored, 20, seed=1), path)
