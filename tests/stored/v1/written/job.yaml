format: 1
tasks: [./counter, ./answer]
systems:
  - {name: fixer, harness: ./fixer, model: "openai:small", limits: {cost: 1}}
  - {harness: noop}
attempts: 1
judge: none
concurrency: 1
budget_usd: 10
