# A trial cluster with security off, reachable from this machine alone, and a watcher on it. Choose one engine:
#   docker compose --file docker/compose.yaml --profile opensearch up
#   docker compose --file docker/compose.yaml --profile elasticsearch up
name: es-ake

x-engine: &engine
  ports: ["127.0.0.1:9200:9200"]
  networks:
    default:
      aliases: [engine]
  healthcheck:
    test: [CMD, curl, -fs, "localhost:9200/_cluster/health?wait_for_status=yellow"]
    interval: 5s
    retries: 40

services:
  opensearch:
    <<: *engine
    profiles: [opensearch]
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["opensearch:/usr/share/opensearch/data"]

  elasticsearch:
    <<: *engine
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:9.2.0
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]

  watcher:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [watch, "${INDEX:-documents*}", --field, "${FIELD:-text}", --log-json]
    environment:
      ES_AKE_URL: http://engine:9200
      ES_AKE_METRICS_HOST: 0.0.0.0
      ES_AKE_METRICS_PORT: "9464"
    ports: ["127.0.0.1:9464:9464"]
    volumes: ["vocabularies:/data"]
    restart: on-failure
    depends_on:
      opensearch: {condition: service_healthy, required: false}
      elasticsearch: {condition: service_healthy, required: false}

volumes:
  opensearch:
  elasticsearch:
  vocabularies:
