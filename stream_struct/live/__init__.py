"""Ask a model for a streamed answer, and capture it with its timing."""

from stream_struct.live.call import key_source
from stream_struct.live.capture import Capture
from stream_struct.live.presets import PRESETS, Preset
from stream_struct.live.request import LiveRequest
from stream_struct.live.services import SERVICES, Service
from stream_struct.live.transfer import Patience

__all__ = [
    "PRESETS",
    "SERVICES",
    "Capture",
    "LiveRequest",
    "Patience",
    "Preset",
    "Service",
    "key_source",
]
