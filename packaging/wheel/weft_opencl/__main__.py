"""The `weft` command, which has to run from its place beside the library."""

import os
import signal
import sys

from . import PREFIX


def main() -> None:
    # Python ignores these, and the programs that `weft` starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = str(PREFIX / "bin" / "weft")
    try:
        os.execv(command, [command, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"weft: cannot run '{command}': {error.strerror}")


if __name__ == "__main__":
    main()
