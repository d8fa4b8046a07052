"""From a text as typed to numbers: tokens with offsets, word classes, vocabularies and word vectors."""
