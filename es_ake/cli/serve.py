"""`serve`."""

import logging
from contextlib import suppress
from typing import Annotated

from typer import Option

from es_ake.cli.connection import ConnectionOptions, Index
from es_ake.cli.options import Fields, with_option_groups
from es_ake.cli.search import open_searcher

log = logging.getLogger(__name__)

# Nobody waits at a page for as long as a worker would.
_TIMEOUT = 30


@with_option_groups
def serve(
    index: Index,
    *,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")] = 8000,
    allow_host: Annotated[list[str] | None, Option(help="Another name by which browsers reach the page.")] = None,
    fields: Fields = None,
    facet: Annotated[list[str] | None, Option(help="A field of the index's own to offer as a facet.")] = None,
    show: Annotated[
        list[str] | None, Option(help="A field to show of a document, or a pattern. The default is the searched ones.")
    ] = None,
    connection: ConnectionOptions,
) -> None:
    """Serve a faceted search page."""
    from es_ake.web.server import PageServer

    searcher = open_searcher(index, connection, fields, facet or (), show or (), timeout=_TIMEOUT)
    with PageServer(searcher, host, port, allow_host or ()) as server:
        if not server.is_private:
            log.warning("The page has no login: whoever reaches %s can read %s.", host, index)
        print(server.url, flush=True)
        log.info("Serving %s. Stop with Ctrl-C.", index)
        with suppress(KeyboardInterrupt):
            server.serve_forever()
