#!/bin/sh
# Makes a new project and checks it with validate and the linter.
set -e
cd "$(dirname "$0")/.."
scripts/setup.sh linter
go run ./scripts/task validate-template
