def download() -> None:
    """Fetch the parser model and WordNet ahead of time, or again if they are damaged."""
    from polyseme.inventory.modern import modern
    from polyseme.inventory.princeton import princeton
    from polyseme.syntax.parser_model import parser_folder

    print(parser_folder(check=True))
    print(princeton().download())
    modern().locate()
