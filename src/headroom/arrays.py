"""Type aliases for NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
