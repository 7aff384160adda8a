"""From files as people save them to a corpus that lines up with the test set."""
