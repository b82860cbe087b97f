paths:
  .github/workflows/perf-gate.yml:
    ignore:
      # GitHub has these, and actionlint 1.7 does not know them.
      - 'property "workflow_(repository|sha)" is not defined'
      - 'unexpected key "cache-mode"'
