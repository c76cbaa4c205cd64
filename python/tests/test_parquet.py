"""The command on Parquet files, as other programs write them."""

import subprocess
import sys

import polars as pl
import pytest

WRITERS = {
    "pandas": lambda frame, path: frame.to_parquet(path),
    "gzip in row groups": lambda frame, path: frame.to_parquet(path, compression="gzip", row_group_size=100),
    "an index with no name": lambda frame, path: frame.set_axis(frame.index.to_numpy() ** 2).to_parquet(path),
    "a named index": lambda frame, path: frame.set_index("income").to_parquet(path, compression="lz4"),
    "categories": lambda frame, path: frame.astype({"city": "category", "outcome": "category"}).to_parquet(path),
    "polars": lambda frame, path: pl.from_pandas(frame).write_parquet(path),
}


def run(*arguments):
    return subprocess.run([sys.executable, "-m", "treegen", *arguments], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("writer", WRITERS)
def test_it_gives_what_the_csv_does(writer, loans, tmp_path):
    table = loans[0].assign(outcome=loans[1])
    table.to_csv(csv := tmp_path / "loans.csv", index=False)
    WRITERS[writer](table, parquet := tmp_path / "loans.parquet")
    assert run("show", parquet).stdout == run("show", csv).stdout != ""
    flags = ["--probabilities", "--keep", "city"]
    assert run("predict", csv, parquet, *flags).stdout == run("predict", csv, csv, *flags).stdout != ""


def test_brotli_is_named(loans, tmp_path):
    loans[0].to_parquet(tmp_path / "loans.parquet", compression="brotli")
    assert "compressed with Brotli" in run("show", tmp_path / "loans.parquet").stderr
