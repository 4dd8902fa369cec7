@echo off
rem Makes a new project and checks it with validate and the linter.
setlocal
cd /d "%~dp0.."
call scripts\setup.bat linter || exit /b 1
go run ./scripts/task validate-template || exit /b 1
