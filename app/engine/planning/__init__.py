"""From a setup to tiles of work. Every refusal comes from here."""
