"""`python -m thnet`."""

import sys

from thnet.cli import main

if __name__ == "__main__":
    sys.exit(main())
