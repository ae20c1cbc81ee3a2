FROM debian:bookworm-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates \
        fonts-liberation2 \
        fonts-noto-cjk \
        fonts-noto-core \
    && rm -rf /var/lib/apt/lists/*

# The program speaks Lambda's Runtime API itself, and runs as a user of Lambda's choosing.
# Stage in images.go sets its mode, which COPY can change only under BuildKit.
COPY bootstrap /var/task/bootstrap
COPY messages.json /var/task/messages.json
ENTRYPOINT ["/var/task/bootstrap"]
