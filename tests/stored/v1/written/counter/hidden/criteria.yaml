format: 1
criteria:
  - id: adds-two
    text: Add adds two.
    evidence: interactive
    axis: functional
    probe:
      - click: {role: button, name: Add}
      - expect: {role: status, contains: Total 2}
  - id: heading
    text: The heading stays.
    evidence: visual
    axis: ui
    keeps: true
    probe:
      - expect: {role: heading, name: Counter}
