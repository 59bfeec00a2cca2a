"""The live editor: a local web server, and its page in `page/`."""
