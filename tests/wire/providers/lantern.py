"""An invented dialect, which `test_new_dialect.py` adds to a copy of the package."""

from stream_struct.wire import fields
from stream_struct.wire.providers.facts import Facts, LogFacts, ReplayFacts, RequestFacts
from stream_struct.wire.signals import Delta
from stream_struct.wire.stop_reasons import stop_for


class Lantern:
    dialect = "lantern"
    facts = Facts(
        client_call="lantern.shine(...)",
        is_whole_answer=lambda body: "lantern_answer" in body,
        request=RequestFacts(stream_url="/shine", text_schema=("/lantern_schema",)),
        log=LogFacts(
            event_patterns=(r"lantern_id\W{2}",), id_key="lantern_id", id_is_reliable=True
        ),
        replay=ReplayFacts(
            deltas=("/glow",),
            error_body=lambda status, _: {"lantern_fault": status},
            sends_json_lines=True,
        ),
    )

    @staticmethod
    def recognises(event):
        return "lantern_id" in event

    def read(self, event):
        yield Delta("text", fields.text(event, "glow"))
        if reason := fields.text(event, "out"):
            yield stop_for("out", reason)
