"""An experiment as text that fits in an address: its JSON, compressed, with a checksum."""

import base64
import zlib

from driftlab.experiment import LONGEST_JSON, Experiment


def link(experiment: Experiment) -> str:
    return base64.urlsafe_b64encode(zlib.compress(experiment.to_json().encode(), 9)).decode().rstrip("=")


def open_link(text: str) -> Experiment:
    inflater = zlib.decompressobj()
    try:
        stored = inflater.decompress(base64.urlsafe_b64decode(text[:LONGEST_JSON] + "=="), LONGEST_JSON + 1)
    except (ValueError, zlib.error):
        raise ValueError("it is damaged: some of its characters are changed or missing") from None
    if not inflater.eof and len(stored) <= LONGEST_JSON:
        raise ValueError("it is cut short: copy the whole address")
    return Experiment.from_json(stored)
