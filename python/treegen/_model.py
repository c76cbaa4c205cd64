"""Models that are ready to answer."""

import os
import pickle
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import Question, TreegenError
from ._options import Keywords, Option, keywords_of, thread_count
from ._tables import Table, matrix_of, table_of

# A larger tree is no use as a picture.
_MOST_LEAVES_DRAWN = 200
_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


@dataclass(frozen=True)
class _ModelFile:
    name: str
    contents: bytes
    is_on_disk: bool = False


class Model:
    """One tree or an ensemble, from `treegen.compile` or an estimator's `model_`.

    Its methods take a NumPy array, or a pandas, Polars or Arrow table, whose columns are matched by name.
    """

    def __init__(
        self,
        native: _native.Model,
        classes: NDArray[Any] | None,
        threads: int | None,
        keywords: Keywords,
        file: _ModelFile | None = None,
    ) -> None:
        self._native = native
        self._classes = _classes_of(native.labels) if classes is None and native.labels else classes
        self._threads = thread_count(threads)
        self._width = len(native.features)
        self._takes_plain_numbers = native.takes_plain_numbers
        # What a pickle needs besides the saved model, or in its place if there can be none.
        self._file = file if native.depends_on_rows else None
        self._keywords = keywords if self._file else native.row_keywords

    @property
    def threads(self) -> int | None:
        """The number of threads, or `None` for one per core. You can set it."""
        return self._threads or None

    @threads.setter
    def threads(self, threads: int | None) -> None:
        self._threads = thread_count(threads)

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of `predict_proba`'s columns."""
        if self._classes is None:
            raise AttributeError("a regression model has no `classes_`")
        return self._classes

    @property
    def features(self) -> list[str]:
        """The names of the features, in the order that an array must have them."""
        return self._native.features

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's label or, for a regression model, its value."""
        if self._classes is None:
            return self._answer(Question.VALUE, X)
        labels: NDArray[Any] = self._classes[self._answer(Question.LABEL, X)]
        return labels

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probabilities, with one row per row of `X` and one column per class."""
        if self._classes is None:
            raise TreegenError("a regression model has no probabilities; call `predict`")
        return self._answer(Question.PROBABILITIES, X).reshape(-1, len(self._classes))

    def shap_values(self, X: Any) -> NDArray[np.float64]:
        """How much each column of `X` moves each row's score away from `expected_value`.

        The shape is that of `X`. A model with one score per class adds a last axis for the classes.
        """
        score_count = len(self._base_values)
        matrix = self._plain_matrix(X)
        if matrix is not None:
            flat = self._native.answer_matrix(Question.SHAP_VALUES, matrix, self._threads)
            values = flat.reshape(-1, score_count, self._width + 1)[:, :, :-1]
        else:
            table = self._table(X)
            flat, notes, places = self._native.answer_frame(Question.SHAP_VALUES, table.native(), self._threads)
            warn(notes)
            by_feature = flat.reshape(-1, score_count, self._width + 1)
            values = np.zeros((table.row_count, score_count, len(table.columns)))
            values[:, :, [place for _, place in places]] = by_feature[:, :, [feature for feature, _ in places]]
        return values[:, 0] if score_count == 1 else values.transpose(0, 2, 1)

    @property
    def expected_value(self) -> float | NDArray[np.float64]:
        """The mean score in training, or one per class."""
        values = self._base_values
        return values[0] if len(values) == 1 else np.array(values)

    def to_source(self, lang: str = "c", **options: Option) -> str:
        """The model as source code. The options are the command's flags about the output, such as `name="rule"`."""
        source, notes = self._native.source(keywords_of({"lang": lang, **options}), self._threads)
        warn(notes)
        return source

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the model as JSON, which `treegen.compile` and the command open."""
        self._native.save(path, self._threads)

    def show(self) -> str:
        """The tree as text, as `treegen show` prints it."""
        return self._native.show(False, self._threads)

    @cached_property
    def _base_values(self) -> list[float]:
        return self._native.base_values(self._threads)

    def _plain_matrix(self, X: Any) -> NDArray[Any] | None:
        """`X` as a matrix that the predictor can read where it lies, if it needs no matching."""
        if not self._takes_plain_numbers or not isinstance(X, np.ndarray):
            return None
        matrix: NDArray[Any] = X if type(X) is np.ndarray else matrix_of(X)
        if matrix.ndim != 2 or matrix.shape[1] != self._width:
            return None
        if matrix.dtype in _FLOATS and matrix.flags.forc and matrix.flags.aligned:
            return matrix
        return np.array(matrix, dtype=np.float64, order="C") if matrix.dtype.kind in "biuf" else None

    def _table(self, X: Any) -> Table:
        table = table_of(X, self._native)
        # An import finds its columns only by name.
        if self._file and not table.is_named and len(table.columns) == self._width:
            columns = [(name, column) for name, (_, column) in zip(self.features, table.columns, strict=True)]
            return Table(columns, table.row_count, is_named=True)
        return table

    def _answer(self, question: Question, X: Any) -> NDArray[Any]:
        matrix = self._plain_matrix(X)
        if matrix is not None:
            return self._native.answer_matrix(question, matrix, self._threads)
        frame = self._table(X).native()
        answers, notes, _ = self._native.answer_frame(question, frame, self._threads)
        warn(notes, depth=2)
        return answers

    def __reduce__(self) -> tuple[Any, ...]:
        file = _file_of(self)
        return _unpickled, (file.name, file.contents, self._keywords, self._classes, self.threads)

    def __repr__(self) -> str:
        return f"<treegen.Model: {self._native.summary}>"

    def _repr_svg_(self) -> str | None:
        if self._native.tree_count > 1 or self._native.leaf_count > _MOST_LEAVES_DRAWN:
            return None
        return self._native.show(True, self._threads)


def _unpickled(
    name: str, contents: bytes, keywords: Keywords, classes: NDArray[Any] | None, threads: int | None
) -> Model:
    file = _ModelFile(name, contents)
    return Model(_native.Model.open(file, None, keywords, thread_count(threads)), classes, threads, keywords, file)


def compile(fitted_or_path: Any, data: Any = None, threads: int | None = None, **options: Option) -> Model:
    """Makes a model ready to answer quickly, with the answers of its own library.

    `fitted_or_path` is a model or a pipeline from scikit-learn, XGBoost, LightGBM, CatBoost or ONNX, or any file that
    the command takes. `data` is the training table, or its path, for a model that lacks the names of its categories.
    By default the model uses one thread per core. The options are the command's long flags, such as `labels=`.
    """
    own = _own_model(fitted_or_path)
    file = _file_of(own or fitted_or_path)
    frame, keywords = _with_data(data, options)
    keywords = [*own._keywords, *keywords] if own else keywords
    native = _native.Model.open(file, frame, keywords, thread_count(threads))
    warn(native.notes)
    if native.depends_on_rows:
        warn(["CatBoost keeps only hashes of its categories, so each call is slow; give the training table as `data=`"])
    classes = getattr(own or fitted_or_path, "classes_", None) if options.get("labels") is None else None
    is_known = classes is not None and len(classes) == len(native.labels) > 0
    return Model(native, np.array(classes) if is_known else None, threads, keywords, file)


def to_source(model: Any, lang: str = "c", data: Any = None, **options: Option) -> str:
    """The source code of a fitted model, or of the model or table at a path.

    The options are the command's long flags with underscores, such as `name="rule"` or `minimal=True`.
    """
    frame, keywords = _with_data(data, {"lang": lang, **options})
    source, notes = _native.source_of(_file_of(_own_model(model) or model), frame, keywords)
    warn(notes)
    return source


def warn(notes: list[str], depth: int = 1) -> None:
    """`depth` counts the package's own calls between this one and the user's."""
    for note in notes:
        warnings.warn(note, stacklevel=2 + depth)


def _with_data(data: Any, options: dict[str, Option]) -> tuple[_native.Columns | None, Keywords]:
    if data is None or isinstance(data, str | os.PathLike):
        return None, keywords_of({**options, "data": data})
    return table_of(data).native(), keywords_of(options)


def _own_model(fitted: Any) -> Model | None:
    """The model of one of treegen's estimators, or of a search that chose one."""
    chosen = getattr(fitted, "best_estimator_", fitted)
    model = chosen._treegen_model() if hasattr(chosen, "_treegen_model") else chosen
    return model if isinstance(model, Model) else None


def _file_of(model: Any) -> _ModelFile:
    if isinstance(model, Model):
        return model._file or _ModelFile("model", model._native.to_json(model._threads).encode())
    if isinstance(model, str | os.PathLike):
        try:
            return _ModelFile(os.fspath(model), Path(model).read_bytes(), is_on_disk=True)
        except OSError as error:
            raise TreegenError(f"cannot read {os.fspath(model)}: {error.strerror}") from error
    if hasattr(model, "SerializeToString"):
        return _ModelFile("model", model.SerializeToString())
    try:
        return _ModelFile("model", pickle.dumps(model))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise TreegenError(
            f"treegen reads a model by pickling it, and cannot compile code of your own: {error}"
        ) from error


def _classes_of(labels: list[str]) -> NDArray[Any]:
    """A file holds only the labels' text, so they get the plainest type that prints as that."""
    if set(labels) <= {"False", "True"}:
        return np.array([label == "True" for label in labels])
    for kind in (int, float):
        try:
            if all(str(kind(label)) == label for label in labels):
                return np.array([kind(label) for label in labels])
        except ValueError:
            continue
    return np.array(labels, dtype=object)
