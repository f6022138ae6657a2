# From the repository's root: docker build --file packaging/hub/Dockerfile --tag wherewasi-hub .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md packaging/constraints.txt ./
COPY core core
COPY desktop desktop
COPY resources resources
# A hub draws nothing and runs no model.
RUN python -m venv /opt/wherewasi \
    && /opt/wherewasi/bin/pip install --no-cache-dir --constraint constraints.txt '.[hub]' \
    && /opt/wherewasi/bin/pip uninstall --yes PySide6-Essentials shiboken6 onnxruntime hf-xet

FROM python:3.11-slim-bookworm
COPY --from=build /opt/wherewasi /opt/wherewasi
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin hub \
    && install --directory --owner hub --group hub --mode 700 /data
ENV PATH=/opt/wherewasi/bin:$PATH WHEREWASI_HOME=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8003
ENTRYPOINT ["wherewasi", "hub"]
CMD ["serve", "--host", "0.0.0.0"]
