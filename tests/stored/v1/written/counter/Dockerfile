FROM orchestrate/web
COPY app/ /app/
