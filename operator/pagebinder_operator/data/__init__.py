"""What a conversion's spec names: its ConfigMaps, Secrets and stores, and the place of its PDF."""
