"""The presets: how long a run measures, and which rows it includes."""

from abebench.formats.plan import Settings
from abebench.planning.config.schema import SettingsConfig
from abebench.planning.config.source import Source
from abebench.util.errors import InputError, unknown
from abebench.util.paths import CONFIGS

PRESETS = ("smoke", "quick", "full")  # Each includes the rows of those before it.


def load_preset(name: str, overrides: SettingsConfig | None = None) -> Settings:
    if name not in PRESETS:
        raise InputError(unknown("preset", name, PRESETS))
    preset = Source(CONFIGS / "presets" / f"{name}.yaml").validate(SettingsConfig)
    changes = overrides.model_dump(exclude_none=True) if overrides else {}
    # Rounds that are asked for by name are all run.
    lifted = {"point_s"} if "rounds" in changes else None
    return Settings(**preset.model_dump(exclude=lifted, exclude_none=True) | changes)
