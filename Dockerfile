FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /src/
COPY app /src/app
COPY migrations /src/migrations
RUN pip install --no-cache-dir /src \
    && useradd --create-home --uid 10001 arena

USER arena
WORKDIR /home/arena
ENV ARENA_DATA_DIR=/home/arena/data ARENA_CACHE_DIR=/home/arena/cache
# Compiled into the image, so that every worker runs one build of the sandbox and starts quickly.
# A container on another kind of processor than the builder's compiles its own kernels as it starts.
RUN arena prepare && mkdir -m 700 data

EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=120s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["arena"]
CMD ["serve", "--host", "0.0.0.0"]
