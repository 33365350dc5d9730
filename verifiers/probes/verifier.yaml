format: 1
name: probes
method: probes
description: Runs each criterion's probe in the browser. No model is involved.
with_judge: judges
settings:
  # Criteria graded at once, each with its own app and profile.
  parallel: 4
  browser:
    clock: "2026-01-15T12:00:00Z"
    timezone: UTC
    locale: en-US
    seed: 1
    # How long a step waits for the page, in the page's own time.
    wait_seconds: 5
    # A page that does not answer for this long has hung.
    hang_seconds: 10
