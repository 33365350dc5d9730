format: 1
seconds: 60
env: {WANTED: "42"}
