"""The installed package, with scikit-learn."""

import subprocess
import sysconfig
import unittest
from pathlib import Path

import treegen
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier

IRIS = Path(__file__).parents[2] / "examples" / "iris.arff"


class ToSource(unittest.TestCase):
    def test_a_fitted_model_with_options(self):
        model = DecisionTreeClassifier().fit([[1], [2]], [0, 1])
        source = treegen.to_source(model, name="door", labels=["shut", "open"], minimal=True, batch=False)
        self.assertIn("DOOR_LABEL_OPEN", source)
        self.assertIn("1.5f", source)
        self.assertNotIn("door_probabilities", source)

    def test_a_path_gives_what_the_installed_command_does(self):
        command = [Path(sysconfig.get_path("scripts"), "treegen"), IRIS, "--ignore", "1", "--ignore", "4", "-M", "5"]
        expected = subprocess.check_output(command, text=True)
        self.assertEqual(treegen.to_source(IRIS, "rust", ignore=["1", "4"], min_leaf=5), expected)

    def test_a_refusal_is_an_exception(self):
        with self.assertRaisesRegex(treegen.TreegenError, "LinearRegression"):
            treegen.to_source(LinearRegression().fit([[1], [2]], [1, 2]))
