# Debian, trusting the host's extra certificates so that builds work behind a company proxy.
# orchestrate/debian is debian:bookworm-slim or, with no registry, the same release from the package mirror.
FROM orchestrate/debian
COPY certificates/ /usr/local/share/ca-certificates/
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates \
 && update-ca-certificates \
 && rm -rf /var/lib/apt/lists/*
ENV LANG=C.UTF-8 \
    NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt
