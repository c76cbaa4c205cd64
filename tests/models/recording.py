"""Made-up rows, and how a model of them is saved in imported/ with its library's own answers in answers/."""

import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(1)


def doors(count):
    table = pd.DataFrame(
        {
            "door width": RANDOM.integers(-20, 20, count) / 10,
            "gap": RANDOM.integers(-1, 3, count) * 1.0,
            "wood": pd.Categorical(RANDOM.choice(["oak", "ash", "elm", "yew"], count), ["ash", "elm", "oak", "yew"]),
        }
    )
    return table.mask(RANDOM.random(table.shape) < 0.1)


def with_codes(table):
    return table.assign(wood=table.wood.cat.codes.where(table.wood.notna())).to_numpy(float)


X, ROWS = doors(300), doors(40)
# These fall on either side of a threshold, depending on whether they are rounded to 32 bits first.
ROWS.loc[:19, "door width"] += RANDOM.choice([0, 0.05], 20) + RANDOM.choice([-1e-9, 1e-9], 20)
VALUE = (X["door width"].fillna(2) + 2 * (X.gap == 0) + 2 * X.wood.isin(["ash", "oak"])).to_numpy()
TWO, THREE = (VALUE > 1.5) * 1, np.digitize(VALUE, [0.5, 2.5])
NAMES = np.array(["loose", "snug", "tight"])[THREE]
VIEWS = {
    "all": lambda table: table,
    "numbers": lambda table: table.drop(columns="wood"),
    "whole": lambda table: table.drop(columns="wood").fillna(0),
    "codes": with_codes,
}


def save(model, path, how):
    if callable(how):
        how(model, path)
    elif path.suffix == ".pkl":
        path.write_bytes(pickle.dumps(model, how))
    elif path.suffix == ".joblib":
        joblib.dump(model, path, compress=how or 0)
    else:
        getattr(model, "booster_", model).save_model(str(path), **(how or {}))


def answers(model, path, rows):
    if path.suffix == ".onnx":
        import onnxruntime

        outputs = onnxruntime.InferenceSession(path).run(None, {"X": rows.astype(np.float32)})
        if len(outputs) == 1:
            return {"values": outputs[0].ravel().tolist()}
        return {"labels": [str(label) for label in outputs[0]], "shares": [list(row.values()) for row in outputs[1]]}
    if hasattr(model, "score_samples"):
        return {"labels": model.predict(rows).astype(str).tolist(), "scores": model.decision_function(rows).tolist()}
    if not hasattr(model, "predict_proba"):
        return {"values": model.predict(rows).tolist()}
    return {
        "labels": [str(label) for label in model.predict(rows).ravel()],
        "shares": model.predict_proba(rows).tolist(),
    }


def record(file, model, view, y, how=None, data=None, missing_value=None, **fitting):
    """Fits the model unless `y` is None. `data` and `missing_value` stand for the flags that treegen needs."""
    path, rows = HERE / "imported" / file, VIEWS[view](ROWS)
    save(model if y is None else model.fit(VIEWS[view](X), y, **fitting), path, how)
    if not file.startswith("refused"):
        table = pd.DataFrame(rows, columns=getattr(rows, "columns", ROWS.columns)).to_csv(index=False, na_rep="NA")
        recorded = {"rows": table, **answers(model, path, rows)}
        if data is not None:
            recorded["data"] = data
        if missing_value is not None:
            recorded["missing_value"] = missing_value
        (HERE / "answers" / f"{file}.json").write_text(json.dumps(recorded) + "\n")
