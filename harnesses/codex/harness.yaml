format: 1
name: codex
version: 0.177.3
description: OpenAI's Codex CLI
protocol: openai-responses
# Our container is the boundary. Codex's own sandbox cannot start inside it.
command:
  - "{{harness}}/bin/codex"
  - exec
  - --json
  - --strict-config
  - --skip-git-repo-check
  - --dangerously-bypass-approvals-and-sandbox
  - --
  - "-"
check: ["{{harness}}/bin/codex", --version]
env:
  CODEX_HOME: "{{home}}/.codex"
  ORCHESTRATE_TOKEN: "{{token}}"
config:
  .codex/config.toml: config.toml
events:
  finished: {type: turn.completed}
  failed: {type: turn.failed}
rehearsal:
  model: gpt-5.5
  shell: exec_command
  shell_argument: cmd
  patch: apply_patch
