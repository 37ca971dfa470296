"""Read the conventions of the chapters' Markdown with a parser, so that code is left alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _link_with_source(state: StateInline, silent: bool) -> bool:
    """The parser's own rule for a link, which also notes how the link was written."""
    start, count = state.pos, len(state.tokens)
    found = rules_inline.link(state, silent)
    if found and not silent:
        opening = next(token for token in state.tokens[count:] if token.type == "link_open")
        label_end = state.md.helpers.parseLinkLabel(state, start, True)
        opening.meta["source"] = state.src[start : state.pos]
        opening.meta["label"] = state.src[start + 1 : label_end]
    return found


_PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
_PARSER.inline.ruler.at("link", _link_with_source)


def parse(text: str) -> SyntaxTreeNode:
    """The syntax tree of some Markdown. The `map` of a block gives its lines."""
    return SyntaxTreeNode(_PARSER.parse(text))


def find(node: SyntaxTreeNode, *types: str) -> list[SyntaxTreeNode]:
    """The nodes of these types, at any depth, in order."""
    return [inner for inner in node.walk() if inner.type in types]


def plain(node: SyntaxTreeNode) -> str:
    """The words of a node, without their markup."""
    leaves = find(node, "text", "code_inline", "math_inline", "softbreak")
    return "".join(" " if leaf.type == "softbreak" else leaf.content for leaf in leaves)


def lines(node: SyntaxTreeNode) -> slice:
    """Which lines of the source a block stands on."""
    assert node.map
    return slice(*node.map)


def bold_opening(block: SyntaxTreeNode) -> SyntaxTreeNode | None:
    """The bold words with which a paragraph opens, if it does."""
    if block.type != "paragraph":
        return None
    first = next(n for n in block.children[0].children if n.type != "text" or n.content)
    return first if first.type == "strong" else None


def split_heading(text: str) -> tuple[str, str]:
    """The heading that opens a text, as in "## Title" or else empty, and the source after it."""
    first = next(iter(parse(text).children), None)
    if first is None or first.type != "heading":
        return "", text
    rest = "\n".join(text.split("\n")[lines(first).stop :]).lstrip("\n")
    return f"{'#' * int(first.tag[1])} {first.children[0].content}", rest


@dataclass(frozen=True)
class Box:
    """A quote that opens with a bold label."""

    label: str
    body: str  # its source, without the label or the marks of the quote
    lines: slice


def boxes(text: str) -> Iterator[Box]:
    """The labelled quotes of a text, in order."""
    source = text.split("\n")
    for quote in (block for block in parse(text).children if block.type == "blockquote"):
        if quote.children and (label := bold_opening(quote.children[0])):
            inside = [
                line.lstrip().removeprefix(">").removeprefix(" ") for line in source[lines(quote)]
            ]
            _, name, body = "\n".join(inside).split(label.markup, 2)
            yield Box(name.rstrip(".:"), body.strip(), lines(quote))


def links(node: SyntaxTreeNode) -> list[tuple[str, str]]:
    """The words and the address of each link."""
    return [(plain(link), str(link.attrs["href"])) for link in find(node, "link")]


def without_book_links(text: str) -> str:
    """Put the words of each link to a page of the book in its place. Links to the web stay."""
    source = text.split("\n")
    for inline in reversed(find(parse(text), "inline")):
        block = "\n".join(source[lines(inline)])
        for link in find(inline, "link"):
            if "source" in link.meta and ":" not in str(link.attrs["href"]).partition("#")[0]:
                block = block.replace(link.meta["source"], link.meta["label"])
        source[lines(inline)] = block.split("\n")
    return "\n".join(source)


def heading_anchor(title: str) -> str:
    """A heading as JupyterLab spells it in a link."""
    return title.replace(" ", "-")
