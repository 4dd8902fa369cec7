@echo off
rem Generates a server for a URL, or the sample site, builds it and calls a tool.
setlocal
cd /d "%~dp0.."
call scripts\setup.bat browser || exit /b 1
go run ./scripts/task demo %* || exit /b 1
