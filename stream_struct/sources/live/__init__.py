"""Ask a model for a streamed answer, and capture it with its timing."""

from stream_struct.sources.live.capture import Capture
from stream_struct.sources.live.presets import PRESETS, Preset
from stream_struct.sources.live.request import LiveRequest
from stream_struct.sources.live.services import SERVICES, Service
from stream_struct.sources.live.transfer import Patience

__all__ = ["PRESETS", "SERVICES", "Capture", "LiveRequest", "Patience", "Preset", "Service"]
