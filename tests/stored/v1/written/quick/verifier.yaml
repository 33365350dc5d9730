format: 1
name: quick
method: probes
description: Waits less than the bundled one
settings:
  parallel: 1
  browser: {clock: "2026-01-15T12:00:00Z", timezone: UTC, locale: en-US, seed: 1, wait_seconds: 1, hang_seconds: 30}
