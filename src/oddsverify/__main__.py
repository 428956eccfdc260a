"""`python -m oddsverify`."""

import sys

from oddsverify.cli import main

if __name__ == "__main__":
    sys.exit(main())
