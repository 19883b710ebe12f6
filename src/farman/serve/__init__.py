"""A model over HTTP: the API, Rasa's NLU endpoints, and a page to try it on."""
