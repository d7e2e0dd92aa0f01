"""HTML pages: templates that escape what they are given, served under a policy that lets nothing inline run."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

_STYLE = (files("world.server") / "templates/style.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_SCRIPTED_POLICY = f"{_POLICY}; script-src 'self'; connect-src 'self'"
_SCRIPTED_ENDING = b"</script>\n</body>\n</html>"
_TEMPLATES = Environment(
    loader=PackageLoader("world.server"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **context: object) -> bytes:
    return _TEMPLATES.get_template(template).render(style=Markup(_STYLE), **context).encode()


def page_response(page: bytes, status: int = 200) -> HTMLResponse:
    """Only a page that ends with a script may run one. Its end is the template's, whatever an author wrote."""
    policy = _SCRIPTED_POLICY if page.endswith(_SCRIPTED_ENDING) else _POLICY
    return HTMLResponse(
        page, status, {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
    )
