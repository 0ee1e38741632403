"""How well could any model do on a table?"""

from headroom.api import analyse
from headroom.errors import InputError
from headroom.results import Results

__all__ = ["InputError", "Results", "analyse"]
