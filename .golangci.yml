version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - makezero
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - wastedassign
  settings:
    govet:
      enable: [nilness, sortslice, unusedwrite]
    staticcheck:
      checks: ["SA*", "S1*", ST1005, ST1006, ST1008, ST1018, ST1019]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
