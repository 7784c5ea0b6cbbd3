"""English: its lexicon, keys, tagger and grammar."""
