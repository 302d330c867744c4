"""Reading contests, rosters and labels from files as people save them."""
