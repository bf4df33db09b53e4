"""One module per provider, each with a class that recognises its events and reads them.

To add a provider, write its module and list its class in `PROVIDERS`.
"""

from collections.abc import Iterable
from typing import ClassVar, Final, Protocol

from stream_struct.wire.fields import Event
from stream_struct.wire.providers.ai_sdk_ui import AISDKUI
from stream_struct.wire.providers.anthropic import Anthropic
from stream_struct.wire.providers.bedrock import Bedrock
from stream_struct.wire.providers.cohere import Cohere
from stream_struct.wire.providers.facts import Facts
from stream_struct.wire.providers.gemini import Gemini
from stream_struct.wire.providers.gemini_interactions import GeminiInteractions
from stream_struct.wire.providers.langchain import LangChain
from stream_struct.wire.providers.ollama import Ollama
from stream_struct.wire.providers.openai_chat import OpenAIChat
from stream_struct.wire.providers.openai_responses import OpenAIResponses
from stream_struct.wire.signals import Dialect, Signal


class Provider(Protocol):
    """Reads the events of one stream, in order."""

    dialect: ClassVar[Dialect]
    facts: ClassVar[Facts]

    @staticmethod
    def recognises(event: Event) -> bool:
        """Whether only this provider would send the event."""

    def read(self, event: Event) -> Iterable[Signal]:
        """Yield what the event says. Unknown events and fields say nothing."""


PROVIDERS: Final[tuple[type[Provider], ...]] = (
    OpenAIChat,
    OpenAIResponses,
    AISDKUI,  # before Anthropic, which takes any event of the type `error`
    Anthropic,
    Gemini,
    GeminiInteractions,
    Ollama,
    Bedrock,
    Cohere,
    LangChain,
)
FACTS: Final[dict[Dialect, Facts]] = {provider.dialect: provider.facts for provider in PROVIDERS}
