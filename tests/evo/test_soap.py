"""SOAP, on a regression whose answer is known."""

import numpy as np

from evoplay.evo.soap import Soap
from evoplay.genomes.dense import Shape


def test_it_solves_a_regression_with_inputs_that_change_together():
    dice, shape = np.random.default_rng(0), Shape(reads=12, hidden=0, outputs=3)
    inputs = dice.normal(size=(200, 1)) + 0.03 * dice.normal(size=(200, 13))
    targets = inputs @ dice.normal(size=(13, 3))
    soap, weights = Soap(shape), np.zeros((13, 3), np.float32)
    for count in range(1, 400):
        slope = inputs.T @ (targets - inputs @ weights)
        step = soap.step(slope.astype(np.float32).ravel(), count)
        weights += 0.2 / (1 + count / 20) * step.reshape(13, 3)
    assert np.abs(weights - np.linalg.lstsq(inputs, targets)[0]).max() < 0.05


def test_a_wild_gradient_gives_a_finite_step():
    soap = Soap(Shape(reads=600, hidden=2, outputs=1))
    gradient = np.resize(np.float32([np.nan, np.inf, -1e38, 0]), 1205)
    assert all(np.isfinite(soap.step(gradient, count)).all() for count in range(1, 25))
