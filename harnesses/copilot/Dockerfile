FROM orchestrate/web AS fetch
ARG VERSION
WORKDIR /orchestrate/harness
RUN package="$(npm pack --loglevel=error "@github/copilot-linux-$(node -p process.arch)@${VERSION}")" \
 && tar -xzf "$package" --strip-components=1 \
 && chmod 755 copilot \
 && rm -rf "$package" /root/.npm

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
