"""The card's widgets, which only draw."""
