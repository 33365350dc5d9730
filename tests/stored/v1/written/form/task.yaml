format: 1
id: form
track: vista
condition: c0
request: One page that says "Seed notes", with a field <note> and a button <more> that shows more.
app: {start: docker compose up, port: 38000, scaffold: true}
viewport: {width: 200, height: 200}
limits: {start_seconds: 180}
