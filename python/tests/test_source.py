"""`to_source`, and the command that comes with the package."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import treegen
from sklearn.tree import DecisionTreeClassifier

IRIS = Path(__file__).parents[2] / "examples" / "iris.arff"


def test_a_fitted_model_with_options():
    model = DecisionTreeClassifier().fit([[1], [2]], [0, 1])
    source = treegen.to_source(model, name="door", labels=["shut", "open"], minimal=True, batch=False)
    assert "DOOR_LABEL_OPEN" in source and "1.5f" in source
    assert "door_probabilities" not in source


def test_a_path_gives_what_the_installed_command_does():
    command = [Path(sysconfig.get_path("scripts"), "treegen"), IRIS, "--ignore", "1", "--ignore", "4", "-M", "5"]
    expected = subprocess.check_output(command, text=True)
    assert treegen.to_source(IRIS, "rust", ignore=["1", "4"], min_leaf=5) == expected


def test_generated_python_gives_the_estimators_answers(loans):
    tree = treegen.Classifier().fit(*loans)
    for source in (tree.model_.to_source("python"), treegen.to_source(tree, "python")):
        module = {"__name__": __name__}
        exec(source, module)
        answers = [module["classify"](module["Features"].from_dict(row)) for row in loans[0].to_dict("records")]
        assert answers == tree.predict(loans[0]).tolist()


def test_the_table_of_a_query():
    assert '"garden"."flowers"' in treegen.to_source(IRIS, "sql", from_="garden.flowers")
    with pytest.raises(treegen.TreegenError, match="`from_=` is for SQL"):
        treegen.compile(IRIS).to_source("c", from_="flowers")


def test_a_wrong_option_is_named():
    with pytest.raises(treegen.TreegenError, match="min_leaf"):
        treegen.to_source(IRIS, minleaf=2)
    with pytest.raises(treegen.TreegenError, match="`name=` takes one value"):
        treegen.to_source(IRIS, name=["a", "b"])


def test_a_copy_in_any_folder_works_without_scikit_learn(tmp_path):
    """As after `pip install --target`."""
    shutil.copytree(Path(treegen.__file__).parent, tmp_path / "treegen")
    program = (
        "import sys; sys.modules['sklearn'] = sys.modules['pandas'] = None; import treegen;"
        "print(treegen.__file__, treegen.compile(sys.argv[1]).predict([[5, 3, 1, 0]]), treegen.to_source(sys.argv[1]))"
    )
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program, IRIS], env=environment, text=True)
    assert str(tmp_path) in printed and "Iris-setosa" in printed and "iris_classify" in printed
    failed = subprocess.run([sys.executable, "-m", "treegen", "--nonsense"], env=environment, capture_output=True)
    assert failed.returncode == 2
