#!/bin/sh
# Runs every test. Arguments go to go test.
set -e
cd "$(dirname "$0")/.."
scripts/setup.sh browser postgres
go test ./... "$@"
