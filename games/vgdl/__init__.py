"""Grid games written in VGDL, the language of the GVGAI framework.

`parser` and `level` read a game, `analysis` and `tables` compile it to tables, and one engine of
kernels plays any such tables. `tick` is the way into the engine, and `layout` maps its memory.
"""

from ..glance import Category
from .game import GridGame, lint
from .looks import Piece, Scene, SpriteType
from .syntax import Finding

__all__ = ["Category", "Finding", "GridGame", "Piece", "Scene", "SpriteType", "lint"]
