version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  exclusions:
    generated: disable
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
  exclusions:
    generated: disable
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
