"""What a conversion does next. Pure functions of plain values and the time."""
