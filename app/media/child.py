"""The main loop of a Decoder's subprocess."""

import os
import pkgutil
import resource
import sys
import threading
import traceback
from contextlib import closing, suppress
from importlib import import_module
from multiprocessing.connection import Connection

from app.errors import ReeltagError, TooLarge
from app.media.limits import MAX_MEMORY_BYTES
from app.media.protocol import CANCEL, Call, Finished


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would keep the upload
    with suppress(ValueError):  # the operator's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    import_module("app.media.keyframe_selection")  # now, not during the first upload
    connection = Connection(int(sys.argv[1]))
    with suppress(EOFError, ConnectionError):
        while True:
            if (call := connection.recv()) is not CANCEL:
                connection.send(_answer(call, connection))


def _answer(call: Call, connection: Connection) -> Finished:
    try:
        with closing(pkgutil.resolve_name(call.function)(*call.arguments)) as values:
            for value in values:
                connection.send(value)
                if connection.poll():
                    break
    except ReeltagError as error:
        return Finished(error)
    except MemoryError:
        limit = f"{MAX_MEMORY_BYTES >> 30} GB"
        return Finished(TooLarge(f"Decoding this file takes over {limit} of memory. Export it smaller."))
    except Exception:
        return Finished(RuntimeError(f"{call.function} failed in the subprocess:\n{traceback.format_exc()}"))
    return Finished()


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
