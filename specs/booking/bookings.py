# vibrato test bookings.sofl --sequences 200 -- python3 bookings.py
import itertools
import json
import sys


class Bookings:
    def __init__(self, bookingsPerGuest):
        self.quota = bookingsPerGuest
        self.bookings = {}
        self.ids = itertools.count(1)

    def book(self, guest, room, startHour, endHour):
        if len(self.list(guest)["ids"]) >= self.quota:
            return {"refusal": "QuotaReached"}
        if any(r == room and start < endHour and startHour < end for _, r, start, end in self.bookings.values()):
            return {"refusal": "Overlap"}
        booking_id = next(self.ids)
        self.bookings[booking_id] = (guest, room, startHour, endHour)
        return {"id": booking_id}

    def cancel(self, id):
        return {"found": self.bookings.pop(id, None) is not None}

    def list(self, guest):
        return {"ids": [key for key, booking in self.bookings.items() if booking[0] == guest]}


for line in sys.stdin:
    request = json.loads(line)
    if request["process"] == "Init":
        system, outputs = Bookings(**request["inputs"]), {}
    else:
        outputs = getattr(system, request["process"].lower())(**request["inputs"])
    print(json.dumps({"outputs": outputs}), flush=True)
