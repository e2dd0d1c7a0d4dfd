version: "2"

run:
  tests: true
  timeout: 10m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - misspell
    - nilerr
    - rowserrcheck
    - unconvert
    - wastedassign
  exclusions:
    presets:
      # Errors from Close, Flush, Remove and the print functions.
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
