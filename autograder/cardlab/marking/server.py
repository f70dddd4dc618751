"""Serves the marking page from a Jupyter server that has its login, and no kernels or files."""

import gc
import ipaddress
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from pydantic import ValidationError
from tornado import web

from cardlab.errors import CardlabError
from cardlab.marking.actions import ACTIONS, Marking
from cardlab.marking.desk import ConflictError, Request

PAGE = Path(__file__).parent / "page"
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class PageHandler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        return (
            "default-src 'self'; img-src data:; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'none'"
        )

    @web.authenticated
    def get(self, name: str) -> None:
        path = PAGE / (name or "index.html")
        if not path.is_file():
            raise web.HTTPError(404)
        self.xsrf_token  # noqa: B018 - reading it sets the cookie
        self.set_header("Content-Type", f"{TYPES[path.suffix]}; charset=utf-8")
        self.finish(path.read_bytes())


class ActionHandler(APIHandler):
    @web.authenticated
    async def post(self, action: str) -> None:
        try:
            asked = Request.model_validate_json(self.request.body)
            reply = await self.settings["marking"].answer(action, asked)
        except ValidationError as error:
            first = error.errors()[0]
            self.set_status(400)
            reply = {"message": f"{' '.join(map(str, first['loc']))}: {first['msg']}."}
        except (CardlabError, OSError) as error:
            self.set_status(409 if isinstance(error, ConflictError) else 400)
            reply = {"message": str(error)}
        self.finish(reply)


class Server(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def load_config_file(self, *args: Any, **options: Any) -> None:
        """Read none: the settings for somebody's JupyterLab must not open the marks to others."""


def serve(marking: Marking, options: Sequence[str]) -> None:
    """Until Ctrl-C. `options` go to Jupyter."""
    server = Server.instance(
        ip="127.0.0.1",
        default_url="/mark/",
        root_dir=str(marking.course.root),
        open_browser=True,
        answer_yes=True,
        allow_root=True,
        tornado_settings={"marking": marking},
    )
    # Without a path, the login would hold for /mark/ alone, or not at all.
    argv = ["--IdentityProvider.cookie_options=path=/", *options]
    server.initialize(argv, find_extensions=False, new_httpserver=False)
    if not _is_loopback(server.ip) or not server.identity_provider.token:
        raise CardlabError(
            "The marking page is served on this machine only, and with a token; leave out "
            "that option. From elsewhere, reach it with `ssh -L 8888:127.0.0.1:8888`."
        )
    base = url_path_join(server.base_url, "mark")
    handlers = [
        (rf"{base}/api/({'|'.join(ACTIONS)})", ActionHandler),
        (rf"{base}/(\w+\.(?:css|js)|)", PageHandler),
    ]
    server.web_app.add_handlers(".*", handlers)
    server.init_httpserver()
    server.io_loop.add_callback(marking.keep_up)
    gc.freeze()  # or a collection of all that is loaded would stall a key press
    if hasattr(signal, "SIGHUP"):  # a closed terminal ends it as Ctrl-C does
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    server.start()
    marking.finish()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
