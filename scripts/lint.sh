#!/bin/sh
# Runs golangci-lint on all code, tests too.
set -e
cd "$(dirname "$0")/.."
scripts/setup.sh linter
go run ./scripts/task lint "$@"
