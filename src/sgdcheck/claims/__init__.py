"""What a claim is, and how it is judged, attacked and audited. No theorem lives here."""
