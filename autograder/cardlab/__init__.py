"""The instructor's package: builds the labs and grades hand-ins."""

from cardlab import aliases

aliases.install()
