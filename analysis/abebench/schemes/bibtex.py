"""Entries for BibTeX, as the descriptors give them."""


def entry(kind: str, key: str, *, title: str, **fields: object) -> str:
    """Writes an entry for BibTeX. The values are markup, and a title keeps its capitals."""
    lines = [
        f"  {name} = {{{value}}}," for name, value in {"title": f"{{{title}}}", **fields}.items()
    ]
    return "\n".join([f"@{kind}{{{key},", *lines, "}"])


def software(key: str, title: str, author: str, place: str) -> str:
    return entry("misc", key, title=title, author=author, howpublished=f"Software, {place}")


def key_of(text: str) -> str:
    return text[text.index("{") + 1 : text.index(",")]
