"""Settings, read from `SPARK_FORGE_*` variables. Each is described in docs/settings.md."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import BaseModel, Field, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.limits import Limits


class SingleSignOn(BaseModel):
    issuer: str
    client_id: str
    client_secret: SecretStr
    name: str = "your school"
    email_domains: list[str] = []


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPARK_FORGE_", env_nested_delimiter="__")

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    allowed_hosts: list[str] = []
    data_dir: Path = Field(default_factory=lambda: user_data_path("spark-forge"))
    course_dir: Path | None = None
    database_url: SecretStr | None = None
    database_password_file: Path | None = None
    workers: PositiveInt = 2
    worker_timeout_seconds: PositiveInt = 20
    runs_per_minute: PositiveInt = 120

    engine_address: str | None = None
    engine_token_file: Path | None = None
    engine_memory_mb: int = Field(default=900, ge=512)
    engine_quick_start: bool = Field(default_factory=lambda: len(os.sched_getaffinity(0)) < 4)

    log_format: Literal["auto", "text", "json"] = "auto"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    metrics_token: SecretStr | None = None
    shutdown_seconds: float = Field(default=6, ge=0, le=3600)

    sso: SingleSignOn | None = None
    limits: Limits = Limits()
