def download() -> None:
    """Fetch the parser model and WordNet ahead of time."""
    from polyseme.resources.parser_model import parser_folder
    from polyseme.resources.wordnet_data import wordnet_folder

    print(parser_folder())
    print(wordnet_folder())
