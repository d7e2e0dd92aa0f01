"""The operator's choice of a language model. Nobody else has any say in where requests go."""

from urllib.parse import urlsplit

from attrs import field, frozen

BRAIN = "llm"
KEY_VARIABLE = "STILLWORLD_LLM_KEY"
DEFAULT_TOKENS_PER_HOUR = 2_000_000
DEFAULT_TIMEOUT_S = 180.0


@frozen
class LanguageSettings:
    """Raises `ValueError`, in words that never repeat the key or the address."""

    url: str
    model: str
    key: str = field(default="", repr=False)
    tokens_per_hour: int = DEFAULT_TOKENS_PER_HOUR
    timeout_s: float = DEFAULT_TIMEOUT_S

    def __attrs_post_init__(self) -> None:
        if complaint := address_complaint(self.url):
            raise ValueError(f"--llm-url {complaint}")
        if not self.model:
            raise ValueError("--llm-url needs --llm-model")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError(f"{KEY_VARIABLE} must be printable ASCII")

    @property
    def completions_url(self) -> str:
        return self.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"


def address_complaint(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        is_an_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_an_address = False
    if not is_an_address or not url.isprintable():
        return "must be an http or https address, such as http://127.0.0.1:11434/v1"
    if "@" in parts.netloc or parts.query or parts.fragment:
        return f"must have no password or query; put a key in {KEY_VARIABLE}"
    return None
