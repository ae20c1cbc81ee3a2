"""Run one Python program after another in this process, so that each library is loaded only once.

Each line of input is a JSON request with the program's Source and Arguments.
Each line of output is the answer (see python.go).
"""

import base64
import contextlib
import io
import json
import sys
import traceback
from typing import Any


def run(source: str, arguments: list[str]) -> dict[str, Any]:
    output, complaints = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    failed = False
    sys.argv = ["program", *arguments]
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(complaints):
        try:
            exec(compile(source, "program", "exec"), {"__name__": "__main__"})
        except SystemExit as end:
            failed = end.code not in (None, 0)
            complaints.write(f"exit: {end.code}\n")
        except Exception:
            failed = True
            traceback.print_exc()
    output.flush()
    printed = base64.b64encode(output.buffer.getvalue()).decode()
    return {"Output": printed, "Complaints": complaints.getvalue(), "Failed": failed}


for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps(run(request["Source"], request["Arguments"] or [])), flush=True)
