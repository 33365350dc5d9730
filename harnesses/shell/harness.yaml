format: 1
name: shell
version: "1"
description: Runs --command with sh in the work folder
command: [sh, -c, "{{command}}"]
env:
  ORCHESTRATE_PROMPT_FILE: "{{prompt_file}}"
# With --model, the command can reach that model through the gateway.
protocol: openai-responses
model: optional
model_env:
  OPENAI_BASE_URL: "{{gateway}}/v1"
  OPENAI_API_KEY: "{{token}}"
  ORCHESTRATE_MODEL: "{{model}}"
