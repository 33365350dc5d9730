"""Our browser: real input, sight judged from pixels, and a record of every step."""
