"""What can be counted: draws, hands and boards. Each space chooses an engine for its `tally`."""
