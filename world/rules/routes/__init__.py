"""Things that go round by the clock: on routes that they are given, or on those drawn for them as they roam."""
