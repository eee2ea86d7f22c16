# golangci-lint run --config .ci/golangci.yml ./...   reports
# golangci-lint fmt --config .ci/golangci.yml ./...   formats
version: "2"

run:
  relative-path-mode: gomod

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - lll
    - makezero
    - mirror
    - modernize
    - nilerr
    - nilnesserr
    - nilnil
    - noctx
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - sloglint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A terminal that can't be written to can't be told so.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 30
    govet:
      enable: [nilness, sortslice, unusedwrite]
    lll:
      line-length: 160
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # The defaults, less QF1008: a.Point.Compare(b.Point) says what is compared, and a.Compare(b.Point) doesn't.
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1008]
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false, name: false }
  exclusions:
    generated: strict
    warn-unused: false
    rules:
      # Deferred clean-up has nobody to report to. Writers are closed, and checked, in line.
      - linters: [errcheck]
        source: '^\s*defer .*(Close|Rollback|Remove|RemoveAll)\('
      - linters: [errcheck]
        path: _test\.go
        text: Close
      - linters: [noctx, bodyclose, gocognit, lll, unparam]
        path: _test\.go

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [paretoboard]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
