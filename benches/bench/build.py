"""What `include_tree!` adds to a user's debug build, beside the command on the same input."""

import shutil
from pathlib import Path

import joblib
import lightgbm
from sklearn.ensemble import RandomForestClassifier

from . import tables
from .common import ROOT, Setting, call, print_table, seconds, treegen

MANIFEST = f"""[package]
name = "user"
edition = "2024"
[dependencies]
treegen-macros = {{ path = "{ROOT}/crates/macros" }}
"""
OVERRIDE = "[profile.dev.build-override]\nopt-level = 3\n"
# A name, a file, and options with their values.
Input = tuple[str, Path, dict[str, str]]


def inputs(setting: Setting) -> list[Input]:
    boosted, forest = setting.folder / "boosted.txt", setting.folder / "forest.joblib"
    lightgbm.LGBMClassifier(verbose=-1).fit(*tables.matrix(tables.read(setting.numeric()))).booster_.save_model(boosted)
    joblib.dump(RandomForestClassifier(random_state=1).fit(*tables.matrix(tables.read(setting.letter()))), forest)
    small = setting.table("credit-g", tables.Shape(rows=1000, classes=2))
    return [
        ("XGBoost's model of iris", ROOT / "examples" / "iris-xgboost.json", {}),
        ("LightGBM, 400 trees", boosted, {}),
        ("scikit-learn's forest of letter", forest, {}),
        ("letter, 20,000 rows", setting.letter(), {}),
        ("1,000 rows, `boost`", small, {"algorithm": "boost"}),
        ("1,000 rows, `max_bytes`", small, {"max_bytes": "2048"}),
    ]


def check_seconds(crate: Path, source: str) -> float:
    (crate / "src" / "lib.rs").write_text(source)
    return seconds(lambda: call("cargo", "check", "--config", "build.incremental=false", cwd=crate))


def row(given: Input, crates: list[Path]) -> list[str]:
    name, file, options = given
    flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
    arguments = "".join(f", {option} = {value}" for option, value in options.items())
    source = f'treegen_macros::include_tree!("{file}", quiet{arguments});'
    command = seconds(lambda: treegen(file, *flags))
    macros = [check_seconds(crate, source) for crate in crates]
    return [name, *(f"{time:.2f}" for time in (command, *macros, check_seconds(crates[0], treegen(file, *flags))))]


def run(setting: Setting) -> None:
    crates = [setting.folder / "default", setting.folder / "override"]
    for crate, manifest in zip(crates, (MANIFEST, MANIFEST + OVERRIDE), strict=True):
        (crate / "src").mkdir(parents=True)
        (crate / "Cargo.toml").write_text(manifest)
        shutil.copy(ROOT / "Cargo.lock", crate)
    clean = ["Clean build", "", *(f"{check_seconds(crate, ''):.0f}" for crate in crates), ""]
    headings = ["Seconds", "The command", "The macro", "With `build-override`", "The code ready-made"]
    print_table(headings, [clean, *(row(given, crates) for given in inputs(setting))])
