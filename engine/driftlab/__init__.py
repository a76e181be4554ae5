"""Drift Lab: see, teach and tune learning under concept drift.

Names are imported on first use, so that the command starts at once.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
