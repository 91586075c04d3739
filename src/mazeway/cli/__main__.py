"""Run the command as `python -m mazeway.cli`."""

import sys

from mazeway.cli import main

sys.exit(main())
