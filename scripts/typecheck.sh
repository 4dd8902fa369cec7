#!/bin/sh
# Compiles and vets all code.
set -e
cd "$(dirname "$0")/.."
go vet ./... ./testdata/site/...
