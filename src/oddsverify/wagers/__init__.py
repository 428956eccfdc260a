"""Bets, settlement, wallets, and games with decisions."""
