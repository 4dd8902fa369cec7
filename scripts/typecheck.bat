@echo off
rem Compiles and vets all code.
setlocal
cd /d "%~dp0.."
go vet ./... ./testdata/site/... || exit /b 1
