"""treegen's learners as scikit-learn's estimators."""

import inspect
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError("treegen's `Classifier` and `Regressor` need scikit-learn 1.6 or later") from error

from . import _columns, _native
from ._model import Model, warn
from ._native import TreegenError
from ._options import Option, keywords_of, thread_count
from ._tables import Table, array_of, is_data_frame, table_of

_HELP = {**dict(_native.estimator_options()), "threads": "The number of threads (default: one per core)."}
_ABOUT_CLASSES = ("balance", "class_weight", "threshold")
_ABOUT_COLUMNS = ("ignore", "nominal", "numeric")


class _Estimator(BaseEstimator):
    """Its parameters come from the one list of options. `None` leaves each to its learner."""

    _parameters: ClassVar[list[str]]
    model_: Model
    threads: int | None

    def __init__(self, **options: Option) -> None:
        unknown = sorted(options.keys() - self._parameters)
        if unknown:
            raise TypeError(f"{type(self).__name__}() has no option {unknown[0]!r}")
        for name in self._parameters:
            setattr(self, name, options.get(name))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def set_params(self, **options: Option) -> Any:
        """A fitted estimator follows a change of `threads` at once."""
        super().set_params(**options)
        if hasattr(self, "model_"):
            self.model_.threads = self.threads
        return self

    def _treegen_model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _checked(self, X: Any, is_training: bool) -> Any:
        if not is_training:
            check_is_fitted(self)
        if not is_data_frame(X):
            X = check_array(array_of(X), dtype=None, ensure_all_finite=False, estimator=self)
        return validate_data(self, X, reset=is_training, skip_check_array=True)

    def _target(self, y: Any) -> tuple[str | None, NDArray[Any]]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        name = getattr(y, "name", None)
        return name if name and isinstance(name, str) else None, column_or_1d(y, warn=True)

    def _learn(
        self, X: Any, name: str, target: _native.Column, sample_weight: Any, own_options: Mapping[str, Option]
    ) -> _native.Model:
        table = table_of(X)
        while any(name == taken for taken, _ in table.columns):
            name += "_"
        options = {**{name: getattr(self, name) for name in self._parameters if name != "threads"}, **own_options}
        for option in _ABOUT_COLUMNS:
            options[option] = _column_names(option, options[option], table)
        table.columns.append((name, target))
        weights = _weights(sample_weight, table.row_count)
        native = _native.Model.learn(table.native(), weights, keywords_of(options), thread_count(self.threads))
        warn(native.notes, depth=2)
        return native

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        picture = self.model_._repr_svg_() if hasattr(self, "model_") else None
        if picture is None:
            return dict(super()._repr_mimebundle_(**options))
        return {"text/plain": repr(self), "text/html": picture, "image/svg+xml": picture}


def _column_names(option: str, columns: Any, table: Table) -> list[str] | None:
    """As elsewhere in scikit-learn, a whole number is a column's position from 0."""
    if columns is None:
        return None
    names = [name or f"column_{place + 1}" for place, (name, _) in enumerate(table.columns)]
    given = [columns] if np.ndim(columns) == 0 else list(columns)
    for column in given:
        is_position = isinstance(column, int | np.integer) and not isinstance(column, bool)
        if not (-len(names) <= column < len(names) if is_position else column in [*names, "all"]):
            raise TreegenError(f"`{option}=` has {column!r}, which is not the name or the position of a column of `X`")
    return [column if isinstance(column, str) else names[column] for column in given]


def _weights(sample_weight: Any, row_count: int) -> list[float] | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.shape not in ((), (row_count,)):
        raise TreegenError(f"`sample_weight` has the shape {weights.shape}, and must have one weight per row")
    if not weights.any():
        raise TreegenError("`sample_weight` is zero for every row")
    return list(np.broadcast_to(weights, row_count).tolist())


def _declare_parameters(estimator: type[_Estimator], names: list[str]) -> None:
    """scikit-learn finds an estimator's parameters in the signature of its `__init__`."""
    keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names]
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    setattr(estimator.__init__, "__signature__", inspect.Signature([own, *keywords]))  # noqa: B010
    estimator._parameters = names
    described = "".join(f"\n{name}\n    {_HELP[name]}" for name in names)
    estimator.__doc__ = f"{estimator.__doc__}\n\nParameters\n----------{described}"


class Classifier(ClassifierMixin, _Estimator):
    """Learns labels. By default it is a pruned C4.5 tree. `model_` is the `treegen.Model`."""

    classes_: NDArray[Any]
    class_weight: Option

    def __init__(self, **options: Option) -> None:
        super().__init__(**options)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Classifier":
        """Columns of text, categories and booleans are categorical. Any value but a label may be missing."""
        X = self._checked(X, is_training=True)
        name, labels = self._target(y)
        if labels.dtype == object and any(_columns.is_missing_value(label) for label in labels):
            raise TreegenError("`y` has a missing label; leave those rows out")
        check_classification_targets(labels)
        classes, places = np.unique(labels, return_inverse=True)
        texts = [str(label) for label in classes]
        target = _columns.of_list("y", texts).at(places.astype(np.int32), False)
        is_balanced = isinstance(self.class_weight, str) and self.class_weight == "balanced"
        own_options: dict[str, Option] = {"class_weight": None, "balance": True} if is_balanced else {}
        native = self._learn(X, name or "class", target, sample_weight, own_options)
        lost = sorted(set(texts) - set(native.labels))
        if lost:
            raise TreegenError(f"the label {lost[0]!r} in `y` is empty or stands for a missing value; rename it")
        # treegen sorts labels such as "9" and "10" as numbers, where NumPy does not.
        place_of = {label: place for place, label in enumerate(native.labels)}
        self._places = np.array([place_of[text] for text in texts])
        self.classes_ = classes
        self.model_ = Model(native, classes[np.argsort(self._places)], self.threads, [])
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's label."""
        X = self._checked(X, is_training=False)
        return self.model_.predict(X)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probabilities, with one column for each of `classes_`."""
        X = self._checked(X, is_training=False)
        return self.model_.predict_proba(X).take(self._places, axis=1)


class Regressor(RegressorMixin, _Estimator):
    """Learns numbers. By default it is a pruned CART tree. `model_` is the `treegen.Model`."""

    def __init__(self, **options: Option) -> None:
        super().__init__(**options)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Regressor":
        """Columns of text, categories and booleans are categorical. Any value of `X` may be missing."""
        X = self._checked(X, is_training=True)
        name, values = self._target(y)
        values = check_array(values, dtype=np.float64, ensure_2d=False, input_name="y")
        native = self._learn(X, name or "value", _columns.of_array("y", values), sample_weight, {"regression": True})
        self.model_ = Model(native, None, self.threads, [])
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """Each row's value."""
        X = self._checked(X, is_training=False)
        return self.model_.predict(X)


_declare_parameters(Classifier, list(_HELP))
_declare_parameters(Regressor, [name for name in _HELP if name not in _ABOUT_CLASSES])
