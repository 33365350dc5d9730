FROM orchestrate/installer AS fetch
ARG VERSION
RUN npm install --prefix . --ignore-scripts "@qwen-code/qwen-code@${VERSION}" \
 && find node_modules -type f -name rg -exec chmod 755 {} + \
 && rm -rf /root/.npm \
 && carry node

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
