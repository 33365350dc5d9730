format: 1
criteria:
  - {id: reward, text: The test passes.}
