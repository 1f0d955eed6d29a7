"""Cuts a figure's SVG to under half its size, since the report embeds every figure."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_SVG = "http://www.w3.org/2000/svg"
_PLACES = ("d", "x", "y", "transform")
ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def _ungrouped(parent: Element) -> Iterator[Element]:
    """Yields an element's children, without the groups that only give their contents a name."""
    for child in parent:
        child[:] = list(_ungrouped(child))
        yield from child if child.tag == f"{{{_SVG}}}g" and set(child.attrib) <= {"id"} else [child]


def _rounded(places: str) -> str:
    return re.sub(r"-?\d+\.\d+", lambda number: f"{float(number[0]):.5g}", " ".join(places.split()))


def compact(svg: bytes) -> bytes:
    """Rewrites a picture with five digits for a place, and each style written once."""
    root = ElementTree.fromstring(svg)
    root[:] = list(_ungrouped(root))
    classes: dict[str, str] = {}
    for element in root.iter():
        if element.get("transform", "").startswith("rotate(-0 "):
            del element.attrib["transform"]
        for name in element.attrib.keys() & _PLACES:
            element.attrib[name] = _rounded(element.attrib[name])
        if style := element.attrib.pop("style", None):
            element.set("class", classes.setdefault(style, f"s{len(classes)}"))
        element.tail = None
        if len(element):
            element.text = None
    sheet = ElementTree.SubElement(root, f"{{{_SVG}}}style")
    sheet.text = "".join(f".{name}{{{style}}}" for style, name in classes.items())
    return bytes(ElementTree.tostring(root, encoding="utf-8"))
