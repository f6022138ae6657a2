"""Settings from config.toml. A mistake costs that one setting, and is reported with its key and line."""

from wherewasi.config.load import load_settings
from wherewasi.config.settings import AttentionSettings, ConfigProblem, ModelSettings, QuietHours, Settings

__all__ = ["AttentionSettings", "ConfigProblem", "ModelSettings", "QuietHours", "Settings", "load_settings"]
