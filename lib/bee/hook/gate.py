"""bee-hook without its start-up: `python -E -P -S gate.py CLIENT [STEP ARGUMENT ...]` is what clients' settings run."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rsplit("/", 3)[0])
    from bee.hook.light import main

    main(*sys.argv[1:])
