format: 1
judge: none
providers:
  openai: {prices: {small: {input: 100, cached: 10, output: 1000}}}
engine: {cache_gb: 50}
