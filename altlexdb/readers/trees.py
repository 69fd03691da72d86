"""Constituency trees in Penn Treebank brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from altlexdb.errors import AltlexError
from altlexdb.readers.files import InputFile

MAX_DEPTH = 500
MAX_TREE_CHARACTERS = 10_000

# CoreNLP puts a no-break space inside tokens such as "1 1/2".
_PIECE = re.compile(r"[()]|[^\s()]+", re.ASCII)
# The treebank's own files open with a notice, and other tools write comments.
_COMMENT = ("*", "#", ";", "%")


class Tree(NamedTuple):
    """A tree on one line, less its empty elements, with the tag and word of each leaf."""

    brackets: str
    leaves: list[tuple[str, str]]
    where: str


@dataclass
class _Node:
    atoms: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    is_phrase: bool = False


def read_trees(file: InputFile) -> Iterator[Tree]:
    """Each tree in a file, however it is spread over lines."""
    open_nodes: list[_Node] = []
    leaves: list[tuple[str, str]] = []
    first_line, characters = "", 0
    for number, line in enumerate(file.lines(), 1):
        if not open_nodes and line.lstrip().startswith(_COMMENT):
            continue
        where = f"{file}, line {number}"
        for piece in map(re.Match.group, _PIECE.finditer(line)):
            if piece == "(":
                if not open_nodes:
                    leaves, first_line, characters = [], where, 0
                open_nodes.append(_Node())
                if len(open_nodes) > MAX_DEPTH:
                    raise AltlexError(f"{first_line}: this tree is nested more than {MAX_DEPTH} deep")
            elif not open_nodes:
                raise AltlexError(f"{where}: {piece[:30]!r} stands outside any tree; check the brackets")
            elif piece != ")":
                node = open_nodes[-1]
                if node.is_phrase or len(node.atoms) == 2:
                    raise AltlexError(f"{where}: {piece[:30]!r} has no tag; write each word as (TAG word)")
                characters += (len(piece) + 1) * len(node.atoms)
                if characters > MAX_TREE_CHARACTERS:
                    raise AltlexError(
                        f"{first_line}: this tree passes {MAX_TREE_CHARACTERS:,} characters; is a bracket missing?"
                    )
                node.atoms.append(piece)
            else:
                brackets = _close(open_nodes.pop(), leaves, where, is_top=not open_nodes)
                if open_nodes:
                    open_nodes[-1].is_phrase = True
                    open_nodes[-1].children += [brackets] if brackets else []
                elif brackets:
                    yield Tree(brackets, leaves, first_line)
    if open_nodes:
        raise AltlexError(f"{first_line}: this tree is never closed; it lacks {len(open_nodes)} closing bracket(s)")


def _close(node: _Node, leaves: list[tuple[str, str]], where: str, is_top: bool) -> str:
    """The node's brackets, or nothing if it holds only empty elements. A word is added to the leaves."""
    if node.is_phrase:
        if len(node.atoms) == 2:
            raise AltlexError(f"{where}: {node.atoms[1][:30]!r} has no tag; write each word as (TAG word)")
        label = node.atoms[0] if node.atoms else "ROOT" if is_top else "X"
        return f"({label} {' '.join(node.children)})" if node.children else ""
    if len(node.atoms) == 1:
        raise AltlexError(f"{where}: ({node.atoms[0][:30]}) needs both a tag and a word")
    # Parsers write (()) for a sentence that they failed on.
    if not node.atoms or node.atoms[0] == "-NONE-":
        return ""
    tag, word = node.atoms
    leaves.append((tag, word))
    return f"({tag} {word})"
