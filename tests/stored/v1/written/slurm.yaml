format: 1
jobs: 4
cores: 16
memory: 64G
walltime: "12:00:00"
partition: trials
account: evaluation
directives: [--exclusive]
setup: [umask 077]
python: python3
interface: ib0
