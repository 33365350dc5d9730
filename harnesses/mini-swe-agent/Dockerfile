FROM orchestrate/installer AS fetch
ARG VERSION
# Python finds its library beside its own bin/. Bytecode is compiled now, since the folder is mounted read-only.
RUN library="$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
 && carry python3 "$library"/lib-dynload/*.so \
 && cp -rLp "$library" lib/ \
 && pip install --no-cache-dir --target packages "mini-swe-agent==${VERSION}" litellm==1.114.2
COPY run.py ./

FROM scratch
COPY --from=fetch /orchestrate/harness /orchestrate/harness
