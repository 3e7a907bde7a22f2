"""What a setting and a claim are, and how claims are judged, attacked and audited."""
