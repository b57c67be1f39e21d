number: 2027-0042
date: 2027-01-04
due: 2027-02-03
vatPercent: 20
seller: {name: Example Water, country: FR, vat: FR00123456789, siren: "123456789"}
buyer: {name: Harbour Bakery & Café, address: "3 Quay Road, Exampleton"}
items:
  - {name: New water meter, quantity: 1, price: 148.00}
  - {name: "Copper pipe, by the metre", quantity: 6, price: 11.35}
  - {name: "Fitting, by the hour", quantity: 2.5, price: 54.00}
