"""Run treegen beside its peers, and print the figures as Markdown tables.

train            training time against Weka, C5.0, scikit-learn and YDF
train_ensembles  training time of forests and boosting against LightGBM, scikit-learn and YDF
defaults         time and accuracy of boosting's defaults against LightGBM's
scale            time and memory as the table grows in each direction
code             speed of generated C and Java against emlearn, m2cgen, tl2cgen and Weka
ensembles        speed of generated code for ensembles against tl2cgen, lleaves, oneDAL, YDF and m2cgen
whole_models     speed of generated code for pipelines and CatBoost's categories against their own libraries
python           speed of the Python package against lleaves, oneDAL and the models' own libraries
shap             speed of SHAP values against Woodelf, shapiq, shap and XGBoost (runs by itself)
languages        speed of generated Python, JavaScript and Go against m2cgen
size             bytes on a Cortex-M0 against emlearn and m2cgen
build            what the macro adds to a user's build
learners         accuracy and size of each learner, and of the evolved ones (needs --corpus)
compact          the compact learner against CART and optimal trees (needs --corpus)
cart             CART's splits and pruning path against scikit-learn's (needs --corpus)
earlier          training, `predict` and generated code against an earlier build (needs --earlier)
"""

import argparse
import tempfile
from pathlib import Path

from . import (
    build,
    cart,
    code,
    compact,
    defaults,
    earlier,
    ensembles,
    languages,
    learners,
    python,
    scale,
    size,
    train,
    train_ensembles,
    whole_models,
)
from .common import Setting

SUITES = {
    suite.__name__.split(".")[-1]: suite
    for suite in (
        train,
        train_ensembles,
        defaults,
        scale,
        code,
        ensembles,
        whole_models,
        python,
        languages,
        size,
        build,
        learners,
        compact,
        cart,
        earlier,
    )
}
NEED_CORPUS = {"learners", "compact", "cart"}

parser = argparse.ArgumentParser("benches/run", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: train scale code ensembles")
parser.add_argument("--corpus", type=Path, help="a folder of UCI tables as ARFF: letter.arff, credit-a.arff and others")
parser.add_argument("--numeric", type=Path, help="a large numeric table (default: a synthetic one)")
parser.add_argument(
    "--mixed", type=Path, help="a large table with categories and missing values (default: a synthetic one)"
)
parser.add_argument("--earlier", type=Path, help="the command of an earlier build of treegen")
arguments = parser.parse_args()
for name in set(arguments.suites) - set(SUITES):
    parser.error(f"there is no suite {name}")

with tempfile.TemporaryDirectory() as folder:
    paths = (
        path and path.resolve() for path in (arguments.corpus, arguments.numeric, arguments.mixed, arguments.earlier)
    )
    setting = Setting(Path(folder), *paths)
    for name in arguments.suites or ["train", "scale", "code", "ensembles"]:
        print(f"\n## {name}\n", flush=True)
        if name in NEED_CORPUS and not setting.corpus:
            print("Skipped: it needs --corpus.")
        else:
            SUITES[name].run(setting)
