"""Runs tree models quickly, learns them, and compiles them into standalone source code.

model = treegen.compile(pipeline)
model.predict_proba(frame)
tree = treegen.Classifier(max_leaves=8).fit(frame, y)
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._native import VERSION, TreegenError

if TYPE_CHECKING:
    from ._estimators import Classifier as Classifier
    from ._estimators import Regressor as Regressor
    from ._model import Model, compile, to_source

__version__ = VERSION
# The estimators are left out, so that `import *` does not need scikit-learn.
__all__ = ["Model", "TreegenError", "compile", "to_source"]

# Each is imported on its first use: the command needs no NumPy, and only the estimators need scikit-learn.
_MODULES = {
    "Model": "._model",
    "compile": "._model",
    "to_source": "._model",
    "Classifier": "._estimators",
    "Regressor": "._estimators",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'treegen' has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*globals(), *_MODULES]
