"""Apart from the spec models, so that a worker process can name an engine without loading pydantic."""

from typing import Literal

EngineName = Literal["WeasyPrint", "Chromium"]
EngineChoice = Literal["Auto", "WeasyPrint", "Chromium"]
