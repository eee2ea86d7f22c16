# Paretoboard beside Postgres. There is no default password, so make one first:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --detach --wait
#   docker compose logs paretoboard    # the first start prints an admin token
name: paretoboard

services:
  paretoboard:
    build: .
    environment:
      PARETOBOARD_DATABASE_URL: postgres://paretoboard@postgres/paretoboard?sslmode=disable
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      # Each is passed on if it is set, in .env or in the shell. A test holds this list to the flags of serve.
      PARETOBOARD_ADMIN_TOKEN:
      PARETOBOARD_BASE_URL:
      PARETOBOARD_LOG_FORMAT:
      PARETOBOARD_LOG_LEVEL:
      PARETOBOARD_OIDC_ADMIN:
      PARETOBOARD_OIDC_CANDIDATE:
      PARETOBOARD_OIDC_CLIENT_ID:
      PARETOBOARD_OIDC_CLIENT_SECRET:
      PARETOBOARD_OIDC_GROUPS_CLAIM:
      PARETOBOARD_OIDC_ISSUER:
      PARETOBOARD_OIDC_LIFETIME:
      PARETOBOARD_OIDC_NAME:
      PARETOBOARD_OIDC_PUBLISH:
      PARETOBOARD_OIDC_READ:
      PARETOBOARD_OIDC_SCOPES:
      PARETOBOARD_PRIVATE:
      PARETOBOARD_READ_DATABASE_URL:
      PARETOBOARD_SERIES_METRICS:
      PARETOBOARD_SHUTDOWN_TIMEOUT:
      PARETOBOARD_STALL_TIMEOUT:
      PARETOBOARD_WEBHOOK_ALLOW_PRIVATE:
    ports:
      # PUBLISH=0.0.0.0:8080 lets other machines in.
      - ${PUBLISH:-127.0.0.1:8080}:8080
    depends_on:
      postgres:
        condition: service_healthy
    # The health check is the image's own.
    restart: unless-stopped
    stop_grace_period: 1m # uploads under way get to finish
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:18
    command: >-
      postgres -c shared_buffers=256MB -c work_mem=32MB -c maintenance_work_mem=256MB
      -c max_wal_size=2GB -c random_page_cost=1.1 -c jit=off
    environment:
      POSTGRES_USER: paretoboard
      POSTGRES_DB: paretoboard
      POSTGRES_PASSWORD: *password
    volumes:
      # From version 18 the image keeps its cluster in a versioned directory below this one.
      - database:/var/lib/postgresql
    shm_size: 512mb # parallel queries outgrow Docker's 64 MB
    healthcheck:
      # Over TCP, since the server that the image runs briefly to set itself up answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=paretoboard]
      interval: 5s
      timeout: 5s
      start_period: 60s
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  database:
