#!/bin/sh
# Runs mcpgen from this checkout.
set -e
cd "$(dirname "$0")/.."
go run ./cmd/mcpgen "$@"
