#!/usr/bin/env python
"""The `porograph` command: starts the package's program without importing the package."""

import os
import sys
from importlib.machinery import PathFinder

package = PathFinder.find_spec("porograph")
if package is None or package.origin is None:
    sys.exit("error: the porograph package is not installed")
os.execv(os.path.join(os.path.dirname(package.origin), "porograph"), sys.argv)
