"""The operator's choice of a language model. Nobody else has any say in where requests go."""

from urllib.parse import urlsplit

from attrs import field, frozen

BRAIN = "llm"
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
        try:
            parts = urlsplit(self.url)
            is_an_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_an_address = False
        if not is_an_address:
            raise ValueError("--llm-url must be an http or https address, such as http://127.0.0.1:11434/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("--llm-url must have no password or query; put a key in STILLWORLD_LLM_KEY")
        if not self.model:
            raise ValueError("--llm-url needs --llm-model")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ValueError("STILLWORLD_LLM_KEY must be printable ASCII")

    @property
    def completions_url(self) -> str:
        return self.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
