# The CLI is static, so only its own folder is kept. That folder is mounted read-only in every trial.
FROM orchestrate/web AS fetch
ARG VERSION
WORKDIR /orchestrate/harness
RUN package="$(npm pack --loglevel=error "@openai/codex@${VERSION}-linux-$(node -p process.arch)")" \
 && tar -xzf "$package" --strip-components=3 --exclude='*/voice' --wildcards 'package/vendor/*' \
 && rm -rf "$package" /root/.npm

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
