"""What the pages share: their frame, pickers, charts and translations."""
