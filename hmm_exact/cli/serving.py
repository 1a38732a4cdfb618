"""`web`: start the server, and open the page."""

import threading
import webbrowser
from argparse import Namespace

from hmm_exact import limits
from hmm_exact.errors import HMMError, needing

_USUAL_PORT = 8266  # the same one each time, so that bookmarks keep working


def web(arguments: Namespace) -> None:
    with needing("web", "the page"):
        from hmm_exact.web.server import listen, serve
    limits.between(0, arguments.port or 0, 65_535, "the port")
    try:
        listener = listen(_USUAL_PORT if arguments.port is None else arguments.port)
    except OSError as error:
        if arguments.port is not None:
            raise HMMError(f"cannot listen on port {arguments.port}: {error.strerror}.") from None
        listener = listen(0)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print(f"The page is at {address}  Press Ctrl-C to stop.", flush=True)
    if not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    serve(listener)
