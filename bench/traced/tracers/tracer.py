"""Runs a module or script as python would, and logs each function of the current folder that starts.

python tracer.py -m MODULE [ARGUMENT]...
python tracer.py SCRIPT [ARGUMENT]...
"""

import inspect
import json
import os
import runpy
import sys
import traceback
from types import CodeType

ROOT = os.getcwd() + os.sep
LOG = os.open(os.environ["TRACE_FILE"], os.O_WRONLY | os.O_APPEND)


def started(code: CodeType, _offset: int) -> object:
    is_function = code.co_flags & inspect.CO_OPTIMIZED  # and not the body of a module or class
    if not (is_function and code.co_filename.startswith(ROOT) and code.co_filename.endswith(".py")):
        return sys.monitoring.DISABLE
    stack = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1))]
    os.write(LOG, json.dumps({"line": code.co_firstlineno, "stack": stack}).encode() + b"\n")
    return None


def forbid_network(event: str, arguments: tuple[object, ...]) -> None:
    looks_up = event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1"
    if looks_up or event in ("socket.connect", "socket.sendto"):
        print(f"The application tried to use the network: {event} {arguments}", file=sys.stderr)
        os._exit(1)  # an exception might be caught


sys.addaudithook(forbid_network)
sys.monitoring.use_tool_id(sys.monitoring.PROFILER_ID, "traced")
sys.monitoring.register_callback(sys.monitoring.PROFILER_ID, sys.monitoring.events.PY_START, started)
sys.monitoring.set_events(sys.monitoring.PROFILER_ID, sys.monitoring.events.PY_START)

sys.path[0] = os.getcwd()
if sys.argv[1] == "-m":
    del sys.argv[:2]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
else:
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
