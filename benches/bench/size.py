"""Bytes of flash on a Cortex-M0 for one deciding function and all that it links."""

from pathlib import Path

from sklearn.tree import DecisionTreeClassifier

from . import peers, tables
from .common import Setting, call, leaves, model, node_count, print_table, treegen

LINK = "-mcpu=cortex-m0 -mthumb -Os -ffunction-sections -fdata-sections -nostartfiles -Wl,--gc-sections".split()
OURS = [
    "",
    "--number f32 --missing heaviest",
    "--number i32 --missing heaviest",
    "--number i16 --missing heaviest",
    "--number i16 --missing heaviest --layout table",
]


def flash(source: Path, entry: str) -> str:
    program = source.with_suffix(".elf")
    call("arm-none-eabi-gcc", *LINK, "-I", peers.emlearn.includedir, "-e", entry, source, "-o", program)
    text, data = call("arm-none-eabi-size", program).splitlines()[1].split()[:2]
    uses_floats = any(name in call("arm-none-eabi-nm", program) for name in ("__aeabi_f", "__aeabi_d"))
    return f"{int(text) + int(data):,}" + ("" if uses_floats else ", no float")


def column(path: Path, folder: Path) -> list[str]:
    """The peers get scikit-learn's tree with as many nodes as ours."""
    saved, cells = model(path), []
    for flags in OURS:
        try:
            treegen(path, *flags.split(), "-o", folder / "rule.c")
        except RuntimeError as error:
            if "does not fit" not in str(error):
                raise
            cells.append("does not fit")
        else:
            cells.append(flash(folder / "rule.c", "rule_classify"))
    x, y = tables.matrix(tables.read(path))
    x[x != x] = 0
    tree = DecisionTreeClassifier(max_leaf_nodes=(node_count(saved) + 1) // 2, random_state=1).fit(x, y)
    sources = [
        (peers.emlearn_source(tree), "em_predict"),
        (peers.emlearn_source(tree, "int16_t"), "em_predict"),
        (peers.emlearn_source(tree, "int16_t", "loadable"), "em_predict"),
        (peers.m2cgen_source(tree), "score"),
    ]
    for source, entry in sources:
        (folder / "peer.c").write_text("#include <stdint.h>\n" + source)
        cells.append(flash(folder / "peer.c", entry))
    return [f"{path.stem}: {node_count(saved):,} nodes, {leaves(saved):,} leaves", *cells]


def run(setting: Setting) -> None:
    small = setting.table("credit-a", tables.Shape(rows=200, columns=15, classes=2, nominal=5, decimals=2))
    names = [f"treegen `{flags}`" if flags else "treegen, the defaults" for flags in OURS]
    names += ["emlearn, float", "emlearn, int16", "emlearn, int16, loadable", "m2cgen"]
    columns = [["Bytes", *names], *(column(path, setting.folder) for path in (small, setting.letter()))]
    headings, *rows = zip(*columns, strict=True)
    print_table(headings, rows)
