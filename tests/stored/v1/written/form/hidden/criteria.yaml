format: 1
criteria:
  - {id: p01-1, text: The field takes input., evidence: interactive, kind: input}
  - {id: p01-2, text: The button changes what is shown., evidence: interactive, kind: toggle}
