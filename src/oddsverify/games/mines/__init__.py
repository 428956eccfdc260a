"""Mines, on any board, and No Three Square."""
