#!/bin/sh
# Builds a release archive for each system into dist/.
set -e
cd "$(dirname "$0")/.."
go run ./scripts/task release "$@"
