@echo off
rem Runs every test. Arguments go to go test.
setlocal
cd /d "%~dp0.."
call scripts\setup.bat browser postgres || exit /b 1
go test ./... %* || exit /b 1
