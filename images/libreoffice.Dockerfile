FROM debian:bookworm-slim

# The font cache is made here because the function cannot keep one. It holds only while the folders' times
# stay the same, and a layer drops fractions of a second, so they get a whole one first.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates \
        fontconfig \
        fonts-crosextra-caladea \
        fonts-crosextra-carlito \
        fonts-liberation2 \
        fonts-noto-cjk \
        fonts-noto-core \
        fonts-symbola \
        libreoffice-math-nogui \
        libreoffice-writer-nogui \
    && find /usr/share/fonts /usr/local/share/fonts -type d -exec touch --date=2020-01-01 {} + \
    && fc-cache --system-only --force \
    && rm -rf /var/lib/apt/lists/*

# The program speaks Lambda's Runtime API itself, and runs as a user of Lambda's choosing.
# Stage in images.go sets its mode, which COPY can change only under BuildKit.
COPY bootstrap /var/task/bootstrap
COPY messages.json /var/task/messages.json
ENTRYPOINT ["/var/task/bootstrap"]
