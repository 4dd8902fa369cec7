@echo off
rem Runs golangci-lint on all code, tests too.
setlocal
cd /d "%~dp0.."
call scripts\setup.bat linter || exit /b 1
go run ./scripts/task lint %* || exit /b 1
