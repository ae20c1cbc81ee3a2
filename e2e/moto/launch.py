"""Serves moto on a free loopback port, with the repairs that it needs to run Paraph's state machine.

Prints its URL, and ends when standard input closes. It invokes functions at localhost:$MOTO_PORT.
"""

import copy
import functools
import logging
import os
import sys
import threading
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import jsonpath_ng.ext
from moto.core.config import default_user_config
from moto.events.utils import EventTemplateParser
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.s3 import notifications
from moto.stepfunctions.models import StateMachine
from werkzeug.serving import make_server

moto = DomainDispatcherApplication(create_backend_app)
table_lock = threading.Lock()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Takes DynamoDB's requests one at a time, because moto's transactions are not atomic across threads."""
    if not environ.get("HTTP_X_AMZ_TARGET", "").startswith("DynamoDB"):
        return moto(environ, start_response)
    with table_lock:
        return moto(environ, start_response)


def shallow_copy(machine: StateMachine, _memo: dict[int, Any]) -> StateMachine:
    """StartExecution copies the machine with its executions, whose locks cannot be copied (getmoto/moto#10077)."""
    return copy.copy(machine)


def remember_json_paths() -> None:
    """moto builds eight parsers for each event that it delivers, which takes longer than a publisher waits."""
    jsonpath_ng.ext.parse = functools.cache(jsonpath_ng.ext.parse)
    for path in EventTemplateParser.DEFAULT_EVENT_INPUT_PATHS_MAP.values():
        jsonpath_ng.ext.parse(path)


def main() -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    default_user_config["stepfunctions"] = {"execute_state_machine": True}
    default_user_config["lambda"] = {"use_docker": False}
    StateMachine.__deepcopy__ = shallow_copy
    # S3 gives the time of an event with its zone, and moto without.
    notifications._EVENT_TIME_FORMAT = "%Y-%m-%dT%H:%M:%S.%fZ"
    remember_json_paths()

    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.port}", flush=True)
    sys.stdin.read()
    # Waiting executions would keep an ordinary exit waiting too.
    os._exit(0)


if __name__ == "__main__":
    main()
