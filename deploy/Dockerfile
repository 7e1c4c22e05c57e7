# From the top of the repository: docker build -f deploy/Dockerfile -t tictactoe .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY deploy/install-packages deploy/
RUN deploy/install-packages build
COPY . .
RUN cmake -S . -B /build -G Ninja -DTICTACTOE_BUILD_TESTS=OFF \
 && cmake --build /build --parallel "$(nproc)" \
 && deploy/gather-image /image /build/bin/tictactoe-server /build/bin/tictactoe \
 && mkdir -p /owned/data

FROM scratch
COPY --from=build /image /
# --chown applies to what is inside the source folder, and not to the destination itself.
COPY --from=build --chown=65532:65532 /owned /
USER 65532:65532
ENV PATH=/usr/bin HOME=/data TICTACTOE_STORE=sqlite:/data/games.db
ENV TICTACTOE_LISTEN=0.0.0.0:50051 TICTACTOE_HTTP_LISTEN=0.0.0.0:8080
VOLUME /data
EXPOSE 50051 8080
ENTRYPOINT ["/usr/bin/tictactoe-server"]
