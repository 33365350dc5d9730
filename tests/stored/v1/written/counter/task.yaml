format: 1
id: counter
track: re
title: A counter
request: Make Add add two.
changes: [interactivity]
app: {workdir: /app, start: python3 -m http.server 3000, port: 3000}
limits: {agent_seconds: 120}
selection: {page: /, region: button}
viewport: {width: 200, height: 200}
