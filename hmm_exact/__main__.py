import sys

from hmm_exact.cli import main

if __name__ == "__main__":
    sys.exit(main())
