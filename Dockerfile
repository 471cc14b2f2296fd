FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends g++
RUN pip install --no-cache-dir uv && python -m venv /opt/reeltag
# hnswlib would otherwise be compiled for this machine's CPU alone.
ENV HNSWLIB_NO_NATIVE=1 UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 VIRTUAL_ENV=/opt/reeltag
WORKDIR /source
COPY pyproject.toml requirements.lock ./
RUN uv pip install --constraint requirements.lock --requirement pyproject.toml --extra content
COPY . .
RUN uv pip install --no-deps .

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home reeltag \
    && install --directory --owner reeltag --mode 700 /data /cache
COPY --from=build /opt/reeltag /opt/reeltag
ENV PATH=/opt/reeltag/bin:$PATH REELTAG_DATA_DIR=/data XDG_CACHE_HOME=/cache
USER 10001
WORKDIR /home/reeltag
VOLUME /data /cache
EXPOSE 8000
# The first start downloads the model.
HEALTHCHECK --interval=15s --timeout=10s --start-period=15m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["reeltag"]
CMD ["serve", "--host", "0.0.0.0"]
