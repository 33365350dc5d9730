format: 1
pages:
  bars.html: {cards: div.bar}
