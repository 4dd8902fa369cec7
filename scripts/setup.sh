#!/bin/sh
# Installs what is missing of: browser, postgres, linter. With no argument, all three.
set -e
cd "$(dirname "$0")/.."
go run ./scripts/task setup "$@"
