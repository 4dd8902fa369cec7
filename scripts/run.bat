@echo off
rem Runs mcpgen from this checkout.
setlocal
cd /d "%~dp0.."
go run ./cmd/mcpgen %* || exit /b 1
