"""All that parsing needs: the parser, the scorers, decoding and the model file."""
