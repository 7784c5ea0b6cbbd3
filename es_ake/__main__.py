"""Lets `python -m es_ake` stand for `es-ake`."""

from es_ake.cli.main import main

if __name__ == "__main__":
    main()
