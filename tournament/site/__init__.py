"""What belongs to the whole site: its name, and what every form and text shares."""
