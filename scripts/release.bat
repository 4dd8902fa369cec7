@echo off
rem Builds a release archive for each system into dist/.
setlocal
cd /d "%~dp0.."
go run ./scripts/task release %* || exit /b 1
