#!/bin/sh
# Generates a server for a URL, or the sample site, builds it and calls a tool.
set -e
cd "$(dirname "$0")/.."
scripts/setup.sh browser
go run ./scripts/task demo "$@"
