"""Serves a JSON spec (first argument) for a base URL (second) with FastMCP.

Output validation is off, since the spec's own example reply need not pass it.
"""

import json
import pathlib
import sys

import fastmcp
import httpx


def serve(spec: pathlib.Path, base: str) -> None:
    upstream: httpx.AsyncClient = httpx.AsyncClient(base_url=base)
    fastmcp.FastMCP.from_openapi(json.loads(spec.read_bytes()), client=upstream, validate_output=False).run()


serve(pathlib.Path(sys.argv[1]), sys.argv[2])
