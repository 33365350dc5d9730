FROM orchestrate/installer AS fetch
ARG VERSION
# The baseline build runs on any x86-64 processor. Without rg, opencode would try to download it.
RUN package="$(npm pack --loglevel=error "opencode-linux-$(node -p process.arch | sed s/x64/x64-baseline/)@${VERSION}")" \
 && tar -xzf "$package" --strip-components=1 \
 && chmod 755 bin/opencode \
 && rm -rf "$package" /root/.npm \
 && carry rg

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
