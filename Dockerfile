FROM python:3.11-slim-trixie

# Chromium is the browser tier; the PostgreSQL client is for `gifty backup` and `gifty restore`.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 gifty

COPY . /tmp/source
RUN pip install --no-cache-dir --constraint /tmp/source/requirements.txt /tmp/source \
    && rm -rf /tmp/source

USER 10001
WORKDIR /home/gifty
ENV PYTHONUNBUFFERED=1
EXPOSE 8000 5555
CMD ["gifty", "web", "--host", "0.0.0.0"]
