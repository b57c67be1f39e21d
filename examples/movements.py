"""Writes a CSV for the statements example: `python examples/movements.py ACCOUNTS [SEED]`."""

import csv
import sys
from random import Random
from typing import TextIO

_SHOPS = ("Bakery", "Laundry", "Café", "Nursery", "Brewery", "Dental Practice", "Car Wash", "Gym")
_PLACES = ("Harbour", "Mill", "Orchard", "Station", "Castle", "Bridge", "Meadow", "Öland", "Žižkov")
_ITEMS = ("Water, by the meter", "Waste water", "Standing charge", "Meter reading", "Payment received")


def write(file: TextIO, accounts: int, seed: int = 1) -> None:
    """Writes the movements of so many accounts. Each fills one to three pages."""
    random, rows = Random(seed), csv.writer(file)
    rows.writerow(("account", "customer", "address", "date", "item", "amount"))
    for number in range(1, accounts + 1):
        customer = f"{random.choice(_PLACES)} {random.choice(_SHOPS)}"
        address = f"{random.randint(1, 99)} {random.choice(_PLACES)} Road, Exampleton"
        for day in sorted(random.choices(range(1, 32), k=random.choice((5, 12, 30, 60)))):
            item = random.choice(_ITEMS)
            amount = random.randint(100, 20_000) / (-50 if item == _ITEMS[-1] else 100)
            rows.writerow((f"{number:06}", customer, address, f"2026-12-{day:02}", item, f"{amount:.2f}"))


if __name__ == "__main__":
    write(sys.stdout, *map(int, sys.argv[1:]))
