"""Written by `nxthooks install`. Agents that loaded a plugin of the Python NxtHooks still start this file."""

import os
import sys

PROGRAM: str = "@PROGRAM@"
os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])
