"""Speaks Vibrato's JSON protocol: one request a line in, one reply a line out."""

import json
import sys

BASE = {"Local": 3.9, "National": 5.5, "Abroad": 14.25}


def quote(parcel, postcode, zones):
    if postcode not in zones or parcel["kilos"] > 30 or parcel["longestSide"] > 150:
        return {"accepted": False, "price": 0}
    extra = max(0, parcel["kilos"] - 2)
    return {"accepted": True, "price": BASE[zones[postcode]] + 0.85 * extra}


for line in sys.stdin:
    request = json.loads(line)
    try:
        # A map arrives as a list of [key, value] pairs.
        zones = dict(request["state"]["zones"])
        reply = {"outputs": quote(**request["inputs"], zones=zones)}
    except Exception as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
