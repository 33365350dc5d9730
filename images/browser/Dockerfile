# Chromium with pinned fonts, and the Playwright driver that runs beside it.
FROM orchestrate/web
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get -o Dpkg::Options::=--force-unsafe-io install -y --no-install-recommends \
      chromium-headless-shell fontconfig \
      'fonts-inter=4.0~beta7*' 'fonts-liberation2=2.1.5*' 'fonts-dejavu-core=2.37*' \
      'fonts-noto-color-emoji=2.042*' 'fonts-wqy-microhei=0.2.0*' \
 && rm -rf /var/lib/apt/lists/*
COPY fonts.conf /etc/fonts/local.conf
WORKDIR /opt/browser
# The driver must be the same release as the Python client.
ARG PLAYWRIGHT
RUN fc-cache -f \
 && npm install --no-save --ignore-scripts "playwright-core@${PLAYWRIGHT}" dom-accessibility-api@0.7.1 esbuild@0.28.2 \
 && echo 'export {getRole, computeAccessibleName} from "dom-accessibility-api"' \
    | node_modules/.bin/esbuild --bundle --minify --global-name=aria --outfile=aria.js \
 && rm -rf node_modules/esbuild node_modules/@esbuild /root/.npm
