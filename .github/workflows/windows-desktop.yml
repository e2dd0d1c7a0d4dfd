# Runs the desktop surface on real Windows, which Wine cannot stand in for.
name: Windows desktop

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      CGO_ENABLED: "0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go build -o errand.exe ./cmd/errand
      - name: Self-test, through UI Automation
        shell: pwsh
        run: |
          $check = ./errand.exe verify --desktop --json | ConvertFrom-Json
          $check | Format-List
          if (-not $check.ok -or $check.through -ne 'UI Automation') { exit 1 }
      - name: Conformance suite
        if: ${{ !cancelled() }}
        run: go test -v ./internal/surface/uia
