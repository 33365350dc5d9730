# The relay is static, so it runs in any Linux image.
FROM orchestrate/base AS build
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get -o Dpkg::Options::=--force-unsafe-io install -y --no-install-recommends golang-go
WORKDIR /src
COPY go.mod *.go ./
RUN CGO_ENABLED=0 go vet . \
 && CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /orchestrate/bin/relay . \
 && ln -s relay /orchestrate/bin/app

FROM scratch
COPY --from=build /orchestrate /orchestrate
