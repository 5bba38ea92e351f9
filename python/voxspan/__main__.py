"""`python -m voxspan` is the `voxspan` command."""

from .cli import main

if __name__ == "__main__":
    main()
