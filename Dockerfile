FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir "/source[cluster]" && rm -r /source \
    && useradd --create-home comparator

USER comparator
ENV COMPARATOR_HOME=/home/comparator
# The SQLite file and the secret key. Name the volume to keep them: -v prices:/home/comparator
VOLUME /home/comparator
EXPOSE 8000
ENTRYPOINT ["comparator"]
CMD ["serve", "--host", "0.0.0.0"]
