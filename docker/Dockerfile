# From the repository's root: docker build --file docker/Dockerfile --tag es-ake .
FROM python:3.12-slim AS build

# Some dependencies have no wheel for every platform.
RUN apt-get update && apt-get install --yes --no-install-recommends g++
WORKDIR /source
COPY pyproject.toml README.md NOTICES.md ./
COPY mappings mappings
COPY es_ake es_ake
ARG EXTRAS=aws,dask,metrics
RUN python -m venv /opt/es-ake && /opt/es-ake/bin/pip install --no-cache-dir ".[$EXTRAS]"

FROM python:3.12-slim

# Numba throws away kernels that were compiled for another processor, so name one that every host has.
# For AVX2, which is faster, build with --build-arg CPU=x86-64-v3.
ARG CPU=generic
ENV PATH=/opt/es-ake/bin:$PATH \
    ES_AKE_HOME=/data \
    NUMBA_CACHE_DIR=/var/cache/es-ake \
    NUMBA_CPU_NAME=$CPU \
    NUMBA_CPU_FEATURES=""
COPY --from=build /opt/es-ake /opt/es-ake
RUN useradd --uid 10001 --create-home es-ake && install --directory --owner es-ake /data /var/cache/es-ake
USER 10001
RUN es-ake compile
VOLUME /data
ENTRYPOINT ["es-ake"]
CMD ["--help"]
