"""`python -m mazeway` is the `mazeway` command."""

import sys

from mazeway.cli import main

if __name__ == "__main__":
    sys.exit(main())
