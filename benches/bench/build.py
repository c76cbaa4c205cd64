"""What `include_tree!` adds to a user's debug build, beside Weka's training on the same table."""

import shutil
from pathlib import Path

from .common import ROOT, Setting, call, print_table, seconds, treegen, weka_seconds

MANIFEST = f"""[package]
name = "user"
edition = "2024"
[dependencies]
treegen-macros = {{ path = "{ROOT}/crates/macros" }}
"""
OVERRIDE = "[profile.dev.build-override]\nopt-level = 3\n"


def measure(name: str, manifest: str, table: Path, crate: Path) -> list[str]:
    def check(source: str) -> None:
        (crate / "src" / "lib.rs").write_text(source)
        call("cargo", "check", "--config", "build.incremental=false", cwd=crate)

    (crate / "src").mkdir(parents=True)
    (crate / "Cargo.toml").write_text(manifest)
    shutil.copy(ROOT / "Cargo.lock", crate)
    clean = seconds(lambda: check(""))
    with_macro = seconds(lambda: check(f'treegen_macros::include_tree!("{table}", quiet);'), runs=5)
    ready_made = treegen(table)
    return [name, f"{clean:.0f}", f"{with_macro:.2f}", f"{seconds(lambda: check(ready_made), runs=5):.2f}"]


def run(setting: Setting) -> None:
    table, cases = setting.letter(), {"default": MANIFEST, "build-override": MANIFEST + OVERRIDE}
    rows = (measure(name, manifest, table, setting.folder / name) for name, manifest in cases.items())
    print_table(["Seconds", "Clean build", f"`cargo check` with {table.stem}", "The same code ready-made"], rows)
    print(f"Weka trains on {table.stem} in {weka_seconds(table, runs=5):.2f} s.")
