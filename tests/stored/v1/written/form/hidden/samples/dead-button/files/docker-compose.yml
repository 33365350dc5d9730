services:
  web:
    image: orchestrate/web
    command: python3 -m http.server 8000 --directory /site
    ports: ["38000:8000"]
    volumes: ["./site:/site"]
