"""The `[desk]` section: where the GM's pages are served."""

from pydantic import Field, field_validator

from pbp.schema import BadValue, Name, NameList, Schema


class DeskSettings(Schema):
    host: Name = "127.0.0.1"
    port: int = Field(default=8765, ge=0, le=65535)
    names: NameList = []
    """Host names by which the desk may be opened, beside `localhost` and bare IP addresses."""
    public_url: Name | None = None
    """Where a proxy offers the table's page."""

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not url.startswith(("https://", "http://")):
            raise BadValue("web.error.public_url")
        return url and url.rstrip("/")
