@echo off
rem Installs what is missing of: browser, postgres, linter. With no argument, all three.
setlocal
cd /d "%~dp0.."
go run ./scripts/task setup %* || exit /b 1
