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

# A program that links PDFium compiles it here, which spares each new instance some seconds.
# wazero makes its files for their owner alone.
ENV PARAPH_PDFIUM_COMPILED=/var/task/pdfium
RUN if grep --quiet PARAPH_PDFIUM_CHILD /var/task/bootstrap; then \
        PARAPH_PDFIUM_CHILD=compile PARAPH_PDFIUM_CACHE="$PARAPH_PDFIUM_COMPILED" /var/task/bootstrap \
        && chmod -R a+rX "$PARAPH_PDFIUM_COMPILED"; \
    fi

COPY messages.json /var/task/messages.json
ENTRYPOINT ["/var/task/bootstrap"]
