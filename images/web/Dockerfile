# The base for web tasks: Debian, Node 22, Python and git.

# Debian's npm is only here to fetch the pinned Node and npm.
FROM orchestrate/base AS node
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get -o Dpkg::Options::=--force-unsafe-io install -y --no-install-recommends npm
WORKDIR /out
RUN mkdir -p lib/node_modules/npm \
 && tar -xzf "$(npm pack --silent "node-linux-$(node -p process.arch)@22.23.3")" --strip-components=1 package/bin \
 && tar -xzf "$(npm pack --silent npm@10.9.11)" --strip-components=1 -C lib/node_modules/npm \
 && rm ./*.tgz \
 && chmod -R a+rX . \
 && chmod a+x lib/node_modules/npm/bin/*-cli.js \
 && ln -s ../lib/node_modules/npm/bin/npm-cli.js bin/npm \
 && ln -s ../lib/node_modules/npm/bin/npx-cli.js bin/npx

FROM orchestrate/base
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get -o Dpkg::Options::=--force-unsafe-io install -y --no-install-recommends \
      curl git libatomic1 procps python-is-python3 python3 python3-pip python3-venv \
 && rm -rf /var/lib/apt/lists/*
COPY --from=node /out/ /usr/local/
ENV NPM_CONFIG_UPDATE_NOTIFIER=false NPM_CONFIG_FUND=false NPM_CONFIG_AUDIT=false
