# The image holds the server alone: give it PARETOBOARD_DATABASE_URL, as docker-compose.yml does.

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS TARGETARCH
ARG VERSION=dev
WORKDIR /src
# The source is mounted, not copied, so a .env beside it ends up in no layer.
RUN --mount=type=bind,target=. \
    --mount=type=cache,target=/go/pkg/mod \
    --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$VERSION" \
      -o /image/usr/local/bin/paretoboard ./cmd/paretoboard
RUN install -d -m 1777 /image/tmp \
    && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /image/ /
ENV PATH=/usr/local/bin PARETOBOARD_LISTEN=:8080
USER 65532:65532
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["paretoboard", "health", "--server", "http://127.0.0.1:8080"]
ENTRYPOINT ["paretoboard"]
CMD ["serve"]
