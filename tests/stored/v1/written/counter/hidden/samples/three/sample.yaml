format: 1
fails: [adds-two]
flaw: It adds three.
