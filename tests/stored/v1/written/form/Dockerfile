FROM orchestrate/web
