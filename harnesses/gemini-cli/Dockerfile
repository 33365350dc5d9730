FROM orchestrate/installer AS fetch
ARG VERSION
RUN npm install --prefix . --ignore-scripts "@google/gemini-cli@${VERSION}" \
 && rm -rf /root/.npm \
 && carry node

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
