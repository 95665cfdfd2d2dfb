def download() -> None:
    """Fetch the parser model and WordNet ahead of time."""
    from polyseme.inventory.princeton import princeton
    from polyseme.syntax.parser_model import parser_folder

    print(parser_folder())
    print(princeton().locate().parent)
