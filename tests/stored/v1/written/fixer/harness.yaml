format: 1
name: fixer
version: "1"
description: Makes one model call, and then a known edit
protocol: openai-responses
command: |
  curl -sSf "$GATEWAY/v1/responses" -H "authorization: Bearer $TOKEN" -d "{\"model\": \"$MODEL\"}" >&2 || exit 1
  if [ -f index.html ]; then sed -i 's/+= 1/+= 2/' index.html; else echo 42 >answer.txt; fi
  echo '{"role": "start"}'
  echo '{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "edit", "arguments": {}}}]}'
  echo '{"role": "exit"}'
env: {GATEWAY: "{{gateway}}", TOKEN: "{{token}}", MODEL: "{{model}}"}
events:
  finished: {role: exit}
