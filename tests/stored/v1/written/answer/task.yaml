format: 1
id: answer
track: command
request: Write 42 to answer.txt.
