"""The long synthetic document: a season's report on an invented network of mountain huts."""

import random

HUTS = [
    "Larch Saddle", "Blue Tarn", "Marmot Ledge", "Old Quarry", "Three Cairns", "Windgap",
    "Ibex Col", "Lower Falls", "Snowbridge", "Juniper Flat", "Raven Spur", "Far Moraine",
    "Gentian Meadow", "Echo Basin", "Slate Pass", "High Sheiling", "Otter Ford", "Last Light",
    "Copper Gully", "Hare Ridge", "Mirror Lake", "North Portal", "Tall Pines", "Cloud Step",
    "Fox Hollow", "Glacier Foot", "Stone Circle", "Eagle Notch", "Whitewater", "Dawn Terrace",
]  # fmt: skip
SEASONS = [
    "{hut} opened {days} days late, once the snow had left the approach.",
    "A dry June brought walkers to {hut} early, and it was full on {days} Saturdays.",
    "{hut} had its quietest start in years, then {days} full nights in August.",
    "Storms closed the route to {hut} for {days} days in the middle of the season.",
    "The new booking page cut no-shows at {hut} to {days} for the whole summer.",
]
STORIES = [
    "The spring ran low in September, so washing water was rationed and nobody seemed to mind.",
    "Solar panels covered every evening but two, and the generator stayed under its tarpaulin.",
    "A family of marmots moved in under the terrace and has declined to move out.",
    "Supplies came up by mule for the first time, at a third of the cost of the helicopter.",
    "The lentil soup sold out so often that the kitchen has asked for a second pot.",
    "Volunteers repainted the waymarks, and the number of late arrivals fell at once.",
    "Lightning took out the radio mast; a spare was carried up and working within the week.",
    "School groups filled the midweek beds that used to stand empty.",
]
OUTLOOKS = [
    "The building is sound and needs only routine care before the winter.",
    "The roof will last one more winter, but should not be asked to last two.",
    "Demand now exceeds the bunks, and a tent platform is the cheapest answer.",
    "With the works below done, it could stay open two weeks longer next year.",
]
WORKS = [
    "Reseal the north roof", "Replace the stove pipe", "Rebuild the footbridge",
    "Fit a larger water tank", "Renew the bunk mattresses", "Insulate the winter room",
    "Service the battery bank", "Clear the rockfall on the approach", "Repair the shutters",
]  # fmt: skip


def report():
    rng = random.Random(7)
    huts = [_hut(name, rng) for name in HUTS]
    nights = sum(hut["figures"]["overnight_stays"] for hut in huts)
    return {
        "title": "Mountain huts: end-of-season report",
        "summary": (
            f"The {len(huts)} huts gave {nights:,} nights of shelter this season. Water was the "
            "common worry and power, for once, was not. Each hut's account follows, with the works "
            "that should be done before it opens again."
        ),
        "huts": huts,
        "approved": False,
    }


def _hut(name, rng):
    opening = rng.choice(SEASONS).format(hut=name, days=rng.randint(3, 14))
    return {
        "name": name,
        "account": " ".join([opening, *rng.sample(STORIES, 3), rng.choice(OUTLOOKS)]),
        "figures": {
            "altitude_m": rng.randrange(1400, 3100, 5),
            "overnight_stays": rng.randint(600, 5200),
            "guest_rating": round(rng.uniform(3.6, 4.9), 1),
            "winter_room": rng.random() < 0.6,
        },
        "facilities": rng.sample(["solar", "showers", "drying room", "radio", "kitchen"], 2),
        "works": [
            {"task": task, "cost": rng.randrange(400, 9000, 50)} for task in rng.sample(WORKS, 2)
        ],
    }
