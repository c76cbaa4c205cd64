"""Small seeded tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

ROWS = 700


@pytest.fixture(scope="session")
def numbers():
    """A matrix with some missing values, and three classes."""
    random = np.random.default_rng(1)
    x = random.normal(size=(ROWS, 5))
    y = np.digitize(x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=ROWS) / 3, [-0.5, 0.5])
    return np.where(random.random(x.shape) < 0.05, np.nan, x), y


@pytest.fixture(scope="session")
def loans():
    """A frame of numbers, text and booleans with some missing values, and two labels."""
    random = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "income": random.normal(50, 15, ROWS).round(1),
            "city": random.choice(["Oslo", "Lima", "San Jose", "Pune"], ROWS),
            "owns home": random.random(ROWS) < 0.4,
            "children": random.integers(0, 4, ROWS),
        }
    )
    risk = (frame["income"] < 45) * 1.0 + (frame["city"] == "Lima") - frame["owns home"] + frame["children"] / 3
    y = pd.Series(np.where(risk + random.normal(size=ROWS) / 3 > 0.7, "late", "paid"), name="outcome")
    frame.loc[::17, "income"] = np.nan
    frame.loc[::23, "city"] = np.nan
    return frame, y


@pytest.fixture(scope="session")
def pipeline(loans):
    steps = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["income"]),
        (OneHotEncoder(handle_unknown="ignore"), ["city", "owns home", "children"]),
    )
    return make_pipeline(steps, RandomForestClassifier(12, min_samples_leaf=3, random_state=0)).fit(*loans)
