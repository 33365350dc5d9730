# For a harness's Dockerfile: orchestrate/web, with `carry` and an empty harness folder.
FROM orchestrate/web
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends patchelf ripgrep \
 && rm -rf /var/lib/apt/lists/*
COPY carry /usr/local/bin/carry
RUN chmod 755 /usr/local/bin/carry
WORKDIR /orchestrate/harness
