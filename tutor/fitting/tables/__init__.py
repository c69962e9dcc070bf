"""From typed, pasted or uploaded data to named columns of exact numbers."""
