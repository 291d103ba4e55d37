"""Run a script in a host where only the standard library may call `exec` or `compile`.

Usage: python no_exec.py SCRIPT [ARGUMENT...]
"""

import os
import sys

STANDARD_LIBRARY_PREFIXES = (os.path.dirname(os.__file__), "<frozen")

del sys.argv[0]
with open(sys.argv[0], encoding="utf-8") as script:
    script_code = compile(script.read(), sys.argv[0], "exec")


def reject_dynamic_code(event, arguments):
    """Audit hook that raises RuntimeError on `exec`, `eval` and `compile`."""
    if event not in ("exec", "compile") or arguments[0] is script_code:
        return
    caller_path = sys._getframe(1).f_code.co_filename
    if not caller_path.startswith(STANDARD_LIBRARY_PREFIXES):
        raise RuntimeError(f"this host forbids {event}, called from {caller_path}")


sys.addaudithook(reject_dynamic_code)
exec(script_code, {"__name__": "__main__", "__file__": sys.argv[0]})
