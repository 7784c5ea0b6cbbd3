"""Units of measure, and the words that are a number with one."""

import re

UNITS = (
    "nm µm μm mm cm km ft yd sqm sqft inch inches mg µg μg mcg kg oz lb lbs ml mls cl dl gal tsp tbsp "
    "ms sec secs min mins hr hrs yr yrs hz khz mhz ghz kw kwh mw mwh mah kv kcal psi rpm mph kph "
    "kb mb gb tb kbps mbps gbps px dpi fps pc pcs pk pct mln bn ppm"
).split()
"""The short forms, which are no words of their own after a number."""

_NUMBER = r"\d++(?:[.,/-]\d++)*+"
# In capitals a single letter mostly makes a name: 5G, 3M, 4K.
_UNIT = rf"(?:-?(?i:{'|'.join(UNITS)})|-?[gmlh]|[LVW]|in|em|pt|pack|[AP]M|º[CF]?|(?<=\d{{3}})[CF])"
QUANTITY = re.compile(rf"{_NUMBER}(?:{_UNIT}?[xX]{_NUMBER})*+{_UNIT}[23]?(?:/\w++)?")
