"""The compiled trees that we are timed beside, each grown to full depth from the user's own table."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

try:
    import ydf
except ImportError:
    ydf = None


class Scikit:
    def __init__(self, criterion, encoder=None):
        self.criterion, self.encoder = criterion, encoder

    def fit(self, X, y, weights):
        tree = DecisionTreeClassifier(criterion=self.criterion, random_state=0)
        if self.encoder is None:
            self.model = tree.fit(X, y, weights)
        else:
            text = list(X.select_dtypes(exclude="number"))
            encode = ColumnTransformer([("text", self.encoder, text)], remainder="passthrough", sparse_threshold=0)
            self.model = make_pipeline(self.encoder if len(text) == X.shape[1] else encode, tree)
            self.model.fit(X, y, decisiontreeclassifier__sample_weight=weights)
        return self

    def predict(self, X):
        return self.model.predict(X)


class Yggdrasil:
    def fit(self, X, y, weights):
        ydf.verbose(0)
        extra = {"label_": y} if weights is None else {"label_": y, "weight_": weights}
        data = X.assign(**extra) if isinstance(X, pd.DataFrame) else {"x": X, **extra}
        weighted = None if weights is None else "weight_"
        learner = ydf.CartLearner(label="label_", weights=weighted, max_depth=-1, min_examples=1, validation_ratio=0.0)
        self.model = learner.train(data)
        return self

    def predict(self, X):
        return self.model.predict(X if isinstance(X, pd.DataFrame) else {"x": X})


def in_r(program, X, **more_columns):
    """The matrix `result` of an R program that reads the data frame `rows`.

    The features become x0, x1 and so on, and their categories get plain names, since C5.0 trips on punctuation.
    """
    rows = pd.DataFrame(more_columns)
    for at, (_, column) in enumerate(X.loc[:, X.nunique() > 1].items()):
        codes = column.factorize()[0]
        is_number = column.dtype.kind in "iuf"
        rows[f"x{at}"] = column.to_numpy() if is_number else [f"v{code}" if code >= 0 else None for code in codes]
    read = 'rows <- read.csv("rows.csv", stringsAsFactors = TRUE, na.strings = "")'
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(Path(folder) / "rows.csv", index=False)
        (Path(folder) / "run.R").write_text(f'{read}\n{program}\nwrite.csv(result, "result.csv", row.names = FALSE)')
        subprocess.run(["Rscript", "run.R"], cwd=folder, check=True, capture_output=True)
        return pd.read_csv(Path(folder) / "result.csv").to_numpy()


def peers_for(X, criterion="entropy"):
    """(name, learner) for each way that a user could fit X. A name may come twice; its faster way counts."""
    text = X.select_dtypes(exclude="number") if isinstance(X, pd.DataFrame) else pd.DataFrame()
    if text.empty:
        yield "scikit-learn", Scikit(criterion)
    else:
        yield (
            "scikit-learn",
            Scikit(criterion, OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)),
        )
        if text.nunique().sum() <= 1000:  # beyond this, one-hot is far the slower
            yield "scikit-learn", Scikit(criterion, OneHotEncoder(handle_unknown="ignore", sparse_output=False))
    if ydf and criterion == "entropy":
        yield "YDF", Yggdrasil()
