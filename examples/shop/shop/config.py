from decimal import Decimal

from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Each field can be set in the environment, as SHOP_DATABASE_URL for example."""

    model_config = SettingsConfigDict(env_prefix="SHOP_")

    api_prefix: str = "/api/v1"
    database_url: str = "sqlite:///shop.db"
    tax_rate: Decimal = Decimal("0.20")
    max_image_bytes: int = 1_000_000


settings = Settings()
