"""Activation and aggregation functions, with the names and scales of neat-python."""

import math
from typing import Literal, get_args

from ..games.compiling import inlined, kernel
from ..games.memory import Array

Activation = Literal[
    "tanh", "sigmoid", "relu", "identity", "clamped", "sin", "gauss", "elu", "lelu", "selu",
    "softplus", "inv", "log", "exp", "abs", "hat", "square", "cube",
]  # fmt: skip
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
TANH, SIGMOID, RELU, IDENTITY, CLAMPED, SIN, GAUSS, ELU, LELU, SELU = range(10)
SOFTPLUS, INV, LOG, EXP, ABS, HAT, SQUARE, CUBE = range(10, 18)

Aggregation = Literal["sum", "product", "max", "min", "maxabs", "median", "mean"]
AGGREGATIONS: tuple[Aggregation, ...] = get_args(Aggregation)
SUM, PRODUCT, MAX, MIN, MAXABS, MEDIAN, MEAN = range(7)


@inlined
def activate(activation: int, z: float) -> float:
    if activation == TANH:
        return _tanh(2.5 * z)
    return max(z, 0.0) if activation == RELU else _rarer_activation(activation, z)


@inlined
def _tanh(x: float) -> float:
    """Lambert's continued fraction, within 1e-5.

    It is faster than the C library's, and gives the same bits on every machine, so that a champion
    plays alike everywhere.
    """
    x = _clamp(x, 6.29)
    s = x * x
    top = 34459425.0 + s * (4729725.0 + s * (135135.0 + s * (990.0 + s)))
    return x * top / (34459425.0 + s * (16216200.0 + s * (945945.0 + s * (13860.0 + s * 45.0))))


@inlined
def _clamp(x: float, limit: float) -> float:
    return max(-limit, min(limit, x))


@kernel
def _rarer_activation(activation: int, z: float) -> float:
    if activation == SIGMOID:
        return 0.5 + 0.5 * _tanh(2.5 * z)
    if activation == CLAMPED:
        return _clamp(z, 1.0)
    if activation == SIN:
        return math.sin(_clamp(5 * z, 60.0))
    if activation == GAUSS:
        return math.exp(-5 * _clamp(z, 3.4) ** 2)
    if activation == ELU:
        return z if z > 0 else math.exp(z) - 1
    if activation == LELU:
        return z if z > 0 else 0.005 * z
    if activation == SELU:
        return 1.0507009873554805 * (z if z > 0 else 1.6732632423543772 * (math.exp(z) - 1))
    if activation == SOFTPLUS:
        return 0.2 * math.log(1 + math.exp(_clamp(5 * z, 60.0)))
    if activation == INV:
        return 1 / z if z else 0.0
    if activation == LOG:
        return math.log(max(1e-7, z))
    if activation == EXP:
        return math.exp(_clamp(z, 60.0))
    if activation == ABS:
        return abs(z)
    if activation == HAT:
        return max(0.0, 1 - abs(z))
    if activation == SQUARE:
        return z * z
    return z * z * z if activation == CUBE else z


@kernel
def aggregate(aggregation: int, terms: Array) -> float:
    """Combine a neuron's weighted inputs in a way other than their sum. Reorders `terms`."""
    count = len(terms)
    if aggregation in (PRODUCT, MEAN):
        product, total = 1.0, 0.0
        for term in terms:
            product, total = product * term, total + term
        return product if aggregation == PRODUCT else total / max(count, 1)
    if count == 0:
        return 0.0
    if aggregation == MAXABS:
        largest = terms[0]
        for term in terms:
            largest = term if abs(term) > abs(largest) else largest
        return largest
    for end in range(1, count):  # An insertion sort compiles far sooner than NumPy's.
        while end and terms[end - 1] > terms[end]:
            terms[end - 1], terms[end] = terms[end], terms[end - 1]
            end -= 1
    if aggregation == MEDIAN:
        return (terms[(count - 1) // 2] + terms[count // 2]) / 2
    return terms[count - 1 if aggregation == MAX else 0]
