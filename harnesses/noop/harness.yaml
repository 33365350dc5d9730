format: 1
name: noop
version: "1"
description: Changes nothing, which gives the floor for a task
command: [sh, -c, "exit 0"]
