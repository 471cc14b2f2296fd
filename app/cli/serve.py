"""`reeltag serve`."""

import signal
import sys
from typing import Annotated

from typer import Option

from app.cli import console


def serve(
    host: Annotated[str, Option(help="0.0.0.0 opens the service to other machines.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    demo: Annotated[bool, Option("--demo", help="Print the signed-in demo link even into a log.")] = False,
) -> None:
    """Run the service. Unless REELTAG_REDIS_URL is set, it starts its own worker."""
    import uvicorn

    from app.api.application import create_app
    from app.api.demo import link as demo_link
    from app.api.keys import key_file
    from app.cache.replica import spare_from_collection
    from app.runtime.logs import configure_logging
    from workers.deployment import serving

    settings = console.settings()
    configure_logging(settings.log_level)
    if not settings.redis_url:
        console.download_model(settings)
    with serving(settings) as (site, wait_for_worker):
        app = create_app(site)
        spare_from_collection()
        wait_for_worker()
        print(f"reeltag is at http://{host}:{port}, with its data in {settings.data_dir}", file=sys.stderr)
        for name, given in (("api", settings.api_key), ("admin", settings.admin_key)):
            if not given:
                print(f"The {name} key is in {key_file(settings, name)}", file=sys.stderr)
        if demo or sys.stderr.isatty():  # a log must hold no token
            print(f"Try it, signed in: {demo_link(app.state.keyring, host, port)}", file=sys.stderr)
        # uvicorn raises the signal again once it has stopped. An orderly exit stops the worker too.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        uvicorn.run(
            app, host=host, port=port, log_config=None, access_log=False, timeout_graceful_shutdown=30
        )
