"""The Messages API as the suite knows it: its rules for requests, and a stand-in that plays it on loopback."""
