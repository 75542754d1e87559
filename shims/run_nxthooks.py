"""Written by `nxthooks install`. Agents that loaded a plugin of the Python NxtHooks still start this file."""

import os
import sys
from pathlib import Path

PROGRAM: Path = Path(__file__).resolve().parent.parent / "bin" / "nxthooks"
os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])
