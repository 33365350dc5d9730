format: 1
tools: [create_rectangle, create_text]
