"""`python train.py …` is `thnet train …`; torchrun starts this file on each GPU or machine."""

import sys

from thnet.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
