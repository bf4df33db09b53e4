"""Write the synthetic recordings: `python -m tests.scripts.make_recordings`."""

import json
import random

from stream_struct.files.recording import Recording, TimedChunk, dump_recording
from tests.scripts import synthetic_wire as wire
from tests.scripts.synthetic_report import report
from tests.scripts.synthetic_wire import tokens
from tests.support import ROOT

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
NUMBER, BOOLEAN = {"type": "number"}, {"type": "boolean"}


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def array(items):
    return {"type": "array", "items": items}


def deltas(value, per_delta=1):
    return tokens(json.dumps(value, ensure_ascii=False), per_delta)


def synthetic(title, provider, events, schema=None, gap=0.045):
    """Time each event like a steady model with some jitter, after a wait for the first token."""
    rng, time, chunks = random.Random(title), 0.35, []
    for event in events:
        time += gap * rng.uniform(0.4, 1.6)
        chunks.append(TimedChunk(time, event if isinstance(event, bytes) else event.encode()))
    return Recording(title, provider, "synthetic", tuple(chunks), schema)


def growth():
    recipe = {
        "title": "Lemon linguine",
        "serves": 2,
        "minutes": 15,
        "rating": 4.5,
        "vegetarian": True,
        "tags": ["quick", "bright"],
        "tip": "Save the pasta water",
    }
    schema = record(
        title=STRING,
        serves=INTEGER,
        minutes=INTEGER,
        rating=NUMBER,
        vegetarian=BOOLEAN,
        tags=array(STRING),
        tip=STRING,
    )
    events = wire.openai_chat(deltas(recipe))
    return synthetic("A recipe card in 150 characters", "openai-chat", events, schema)


def invoice():
    bill = {
        "customer": "Harbour Bakery",
        "total": 420,
        "lines": [
            {"goods": "Rye flour, 25 kg", "quantity": 12, "price": 28.75},
            {"goods": "Sea salt, 5 kg", "quantity": 10, "price": 7.5},
        ],
        "paid": False,
    }
    line = record(goods=STRING, quantity=INTEGER, price=NUMBER)
    schema = record(customer=STRING, total=NUMBER, lines=array(line), paid=BOOLEAN)
    events = wire.openai_responses(deltas(bill), tool="create_invoice")
    return synthetic("An invoice, full of numbers", "openai-responses", events, schema)


def parallel_calls():
    calls = [
        ("get_forecast", {"place": "Tromsø", "days": 3, "include": ["cloud", "wind", "aurora"]}),
        ("find_ferries", {"from": "Tromsø", "to": "Skjervøy", "passengers": 2, "car": False}),
        ("set_reminder", {"text": "Look north after ten if the sky is clear", "hour": 22}),
    ]
    events = wire.openai_chat(calls=[(n, deltas(a)) for n, a in calls], finish="tool_calls")
    return synthetic("Three parallel tool calls", "openai-chat", events)


def prose_then_calls():
    prose = "Lisbon suits a slow day on foot. I'll draft the route, then check the weather."
    plan = {
        "city": "Lisbon",
        "stops": [
            {"place": "Graça viewpoint", "minutes": 30, "why": "The rooftops before the crowds"},
            {"place": "Tile museum", "minutes": 90, "why": "Five centuries in blue and white"},
        ],
    }
    calls = [("plan_day", deltas(plan, 2)), ("get_weather", deltas({"city": "Lisbon"}, 2))]
    events = wire.anthropic(tokens(prose), calls)
    return synthetic("Prose, then two tool calls", "anthropic", events)


def escapes():
    text = (
        r'{"place": "Caf\u00e9 du Phare", "mood": "Lift-off \ud83d\ude80", '
        r'"quote": "They said \"bon app\u00e9tit\"\nand meant it", '
        r'"postcard": "Mer calme 🌊 海がきれい", "markup": "<b>not bold</b> and **not bold**"}'
    )
    events = []
    for event in map(str.encode, wire.anthropic(tokens(text))):
        # The network may cut anywhere, so one chunk ends halfway through the wave.
        cut = event.find("🌊".encode())
        events += [event] if cut < 0 else [event[: cut + 2], event[cut + 2 :]]
    return synthetic("Escapes, emoji and a cut character", "anthropic", events)


def long_report():
    events = wire.openai_responses(deltas(report(), 5))
    return synthetic("A 20 KB report", "openai-responses", events, gap=0.05)


def rate_limit():
    review = {
        "release": "Lantern 2.0",
        "checks": [
            {"name": "Unit tests", "passed": True},
            {"name": "Migration rehearsal", "passed": False},
        ],
        "verdict": "It is safe to deploy only after the migration has been fixed",
    }
    text = json.dumps(review)
    calls = [("review_release", tokens(text[: text.index(" only after")], 2))]
    error = {"type": "rate_limit_error", "message": "Too many output tokens this minute."}
    return synthetic("A rate limit in mid-answer", "anthropic", wire.anthropic((), calls, error))


def token_limit():
    text = '{"payee": "Hillside Roofing", "reference": "Slates and labour", "amount": 12'
    schema = record(payee=STRING, reference=STRING, amount=NUMBER, currency=STRING)
    events = wire.openai_chat(tokens(text), finish="length")
    return synthetic("Cut at the token limit", "openai-chat", events, schema)


def night_sky():
    thought = "They have binoculars and a dark garden, so I'll pick three bright, easy targets."
    guide = {
        "season": "Northern winter",
        "targets": [
            {"name": "Pleiades", "magnitude": 1.6, "look_for": "A tiny dipper of blue stars"},
            {"name": "Orion Nebula", "magnitude": 4.0, "look_for": "A glow in Orion's sword"},
            {"name": "Andromeda Galaxy", "magnitude": 3.4, "look_for": "A long, faint oval"},
        ],
    }
    parts = [{"text": piece, "thought": True} for piece in tokens(thought, 8)]
    parts += [{"text": piece} for piece in deltas(guide, 7)]
    return synthetic("Thoughts, then a stargazing list", "gemini", wire.gemini(parts), gap=0.2)


def garden_call():
    values = {
        "$.bed.name": "South wall",
        "$.bed.length_m": 3.5,
        "$.bed.full_sun": True,
        "$.plants[0]": "tomato",
        "$.plants[1]": "basil",
        "$.plants[2]": "marigold",
        "$.advice": "Water at the roots in the morning, and pinch out the side shoots weekly.",
    }
    events = wire.gemini_streamed_call("plan_bed", values)
    return synthetic("A tool call sent as paths and values", "gemini", events, gap=0.15)


def rejected():
    ticket = {
        "summary": "Checkout button does nothing",
        "priority": "high-ish",
        "affected_users": 37,
        "contact": {"team": "Payments", "pager": None},
    }
    contact = record(team=STRING, pager={"anyOf": [STRING, {"type": "null"}]})
    schema = record(
        summary=STRING,
        priority={"enum": ["low", "medium", "high"]},
        affected_users=INTEGER | {"title": "People affected", "minimum": 10},
        contact={"$ref": "#/$defs/Contact"},
    ) | {"$defs": {"Contact": contact}}
    text = f"Here is the ticket:\n```json\n{json.dumps(ticket, indent=2)}\n```\nShall I file it?"
    return synthetic(
        "A fenced answer that fails its schema", "ollama", wire.ollama(tokens(text)), schema
    )


def messy():
    text = """{
  "supplier": "Harbour Mills",
  "goods": "Rye flour, the "dark" kind",
  "sacks": 12, // one was torn
  'organic': True,
  "allergens": ["gluten", "sesame",]
}"""
    return synthetic("JSON with bad habits", "openai-chat", wire.openai_chat(tokens(text)))


RECORDINGS = {
    "growth": growth,
    "invoice": invoice,
    "parallel-calls": parallel_calls,
    "prose-then-calls": prose_then_calls,
    "escapes": escapes,
    "report": long_report,
    "rate-limit": rate_limit,
    "token-limit": token_limit,
    "night-sky": night_sky,
    "garden-call": garden_call,
    "rejected": rejected,
    "messy": messy,
}

if __name__ == "__main__":
    for name, make in RECORDINGS.items():
        (ROOT / "recordings" / f"{name}.jsonl").write_bytes(dump_recording(make()))
