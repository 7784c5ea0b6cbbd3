name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  opensearch:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - {version: 3.5.0, python: "3.14"}
          - {version: 2.19.1, python: "3.11"}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/test
        env:
          ES_AKE_OPENSEARCH_VERSION: ${{ matrix.version }}

  elasticsearch:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - {version: 9.2.0, python: "3.13"}
          - {version: 8.19.0, python: "3.12"}
    services:
      elasticsearch:
        image: docker.elastic.co/elasticsearch/elasticsearch:${{ matrix.version }}
        ports: ["127.0.0.1:9200:9200"]
        env:
          discovery.type: single-node
          xpack.security.enabled: "false"
          cluster.routing.allocation.disk.threshold_enabled: "false"
          path.repo: /tmp/snapshots
          ES_JAVA_OPTS: -Xms1g -Xmx1g
        options: >-
          --health-cmd "curl -fs localhost:9200/_cluster/health?wait_for_status=yellow"
          --health-interval 5s --health-retries 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: scripts/test
        env:
          ES_AKE_TEST_URL: http://127.0.0.1:9200

  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file docker/Dockerfile --tag es-ake .
      - name: Extract with nothing left to compile
        run: |
          echo "Solar panels on farm roofs" | docker run --rm --interactive es-ake extract 2>messages
          if grep Compiling messages; then exit 1; fi
