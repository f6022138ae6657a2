"""Understanding a checkout's code and its history, with no language model. All that it keeps is a cache."""
