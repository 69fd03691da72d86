"""brat projects: which file is whose work on which document."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from altlexdb.errors import AltlexError
from altlexdb.progress import log
from altlexdb.readers.annotations.archives import ARCHIVE_SUFFIX, Tree, read_bytes, read_tree
from altlexdb.readers.annotations.records import Annotations, Work
from altlexdb.readers.annotations.standoff import read_standoff
from altlexdb.readers.files import Paths
from altlexdb.records import Document

Layout = Literal["annotators", "collection", "paper"]

# Our own export says its layout and its lone worker in annotation.conf, and %-escapes what brat cannot hold.
EXPORT_MARK = "# altlexdb export:"
_EXPORTED = re.compile(rf"{EXPORT_MARK} layout=(annotators|collection|paper)(?: worker=(\S+))?".encode())
_PAPER = re.compile(r"(?:.*/)?annotations/([^/]+)/(.+)/([^/]+)")
_BOM = "\ufeff".encode()


class Project(NamedTuple):
    """`texts` and `annotations` go by path without suffix. `place` + path + suffix names a file in messages."""

    place: str
    name: str
    texts: Tree
    annotations: Tree
    exported: re.Match[bytes] | None


class Role(NamedTuple):
    """What a path stands for."""

    document: str
    worker: str
    label: str | None = None


def read_brat(paths: Paths, worker: str | None = None, layout: Layout | None = None) -> Annotations:
    found = Annotations()
    texts: dict[str, Document] = {}
    for project in _projects(paths):
        roles = _roles(project, worker, layout)
        _read_texts(project, roles, texts)
        labels = {role.label for role in roles.values()}
        for path in sorted(project.annotations):
            document, author, label = roles[path]
            work = Work(document, author, f"{project.place}{path}.ann", label=label)
            read_standoff(_decode(project.annotations[path], work.file), work)
            if project.texts.get(f"texts/{document}" if label else path, b"").startswith(_BOM):
                work.counting = frozenset(["bom"])
            if project.exported:
                work.spans = [span._replace(label=unquote(span.label)) for span in work.spans]
                work.links = [link._replace(type=unquote(link.type)) for link in work.links]
            if label:
                _keep_to_label(work, label, labels)
            found.works.append(work)
    found.documents = list(texts.values())
    return found


def same_text(one: str, other: str) -> bool:
    """Whether two copies of a text differ at most as editors and version control make them."""
    return one == other or one.replace("\r\n", "\n").rstrip() == other.replace("\r\n", "\n").rstrip()


def _projects(paths: Paths) -> Iterator[Project]:
    named = list(dict.fromkeys(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)))
    loose: dict[Path, Tree] = defaultdict(dict)
    for path in named:
        if not path.exists():
            raise AltlexError(f"{path}: no such file or folder")
        if path.is_dir() or ARCHIVE_SUFFIX.search(path.name):
            yield _project(path, read_tree(path, (".txt", ".ann", "annotation.conf")))
        elif path.suffix.lower() in (".ann", ".txt"):
            twins = [path, *(path.with_suffix(suffix) for suffix in (".ann", ".txt") if suffix != path.suffix.lower())]
            loose[path.parent] |= {twin.name: read_bytes(str(twin)) for twin in twins if twin.is_file()}
        elif len(named) == 1:
            raise AltlexError(f"{path}: not a brat project; name a folder, a zip or tar archive, or .ann files")
    yield from (_project(folder, tree) for folder, tree in loose.items())


def _project(path: Path, tree: Tree) -> Project:
    place, name = f"{path}/", ARCHIVE_SUFFIX.sub("", path.resolve().name)
    marks = {
        file.removesuffix("annotation.conf"): mark
        for file, content in tree.items()
        if file.endswith("annotation.conf") and (mark := _EXPORTED.match(content))
    }
    if len(marks) > 1:
        raise AltlexError(f"{path} holds several exports ({', '.join(sorted(marks))}); ingest each by itself")
    annotated = [file for file in tree if file[-4:].lower() == ".ann"]
    if not annotated:
        raise AltlexError(f"{path} holds no .ann files; for texts without annotations, use `ingest text`")
    if marks:
        top = next(iter(marks))
    elif paper := _PAPER.fullmatch(annotated[0]):
        top = paper.string[: paper.start(1) - len("annotations/")]
    else:
        # An archive of a folder reads as that folder does.
        top = "" if path.is_dir() else annotated[0].partition("/")[0] + "/"
    if top and all(file.startswith(top) for file in annotated):
        tree = {file[len(top) :]: content for file, content in tree.items() if file.startswith(top)}
        place, name = place + top, top.split("/")[-2]
    texts, annotations = ({f[:-4]: b for f, b in tree.items() if f[-4:].lower() == end} for end in (".txt", ".ann"))
    try:
        "".join(tree).encode()
    except UnicodeEncodeError as error:
        raise AltlexError(f"{path}: the name of a file in it is not UTF-8; rename that file") from error
    return Project(place, name, texts, annotations, next(iter(marks.values()), None))


def _roles(project: Project, worker: str | None, layout: Layout | None) -> dict[str, Role]:
    """The role of each .ann file, and of each text that belongs to the project."""
    if project.exported:
        layout = layout or project.exported[1].decode()  # type: ignore[assignment]
        worker = worker or unquote((project.exported[2] or b"").decode())
    in_paper_layout = all(map(_PAPER.fullmatch, project.annotations))
    if layout == "paper" and not in_paper_layout:
        raise AltlexError(f"{project.place}: in the paper's layout each file is annotations/LABEL/DOCUMENT/SLOT.ann")
    if layout == "paper" or (not layout and in_paper_layout and not project.texts.keys() & project.annotations):
        roles = _paper_roles(project)
    else:
        folders = {path.rpartition("/")[0] for path in project.annotations}
        paths = {*project.annotations, *(p for p in project.texts if p.rpartition("/")[0] in folders)}
        depth = None if layout == "collection" else 0 if project.exported else _annotator_depth(project, bool(layout))
        if depth is None:
            roles = {path: Role(path, worker or project.name) for path in paths}
        else:
            roles = _annotator_roles(project, paths, depth)
        _adopt_texts(project, roles)
    if project.exported:
        return {path: Role(*(part and unquote(part) for part in role)) for path, role in roles.items()}  # type: ignore[arg-type]
    return roles


def _paper_roles(project: Project) -> dict[str, Role]:
    roles = {path: Role(path.removeprefix("texts/"), "") for path in project.texts if path.startswith("texts/")}
    for match in filter(None, map(_PAPER.fullmatch, project.annotations)):
        label, document, slot = match.groups()
        # A number is a slot within its document and label, not one person across documents.
        roles[match.string] = Role(document, f"{label}/{document}/{slot}" if slot.isdigit() else slot, label)
    return roles


def _annotator_depth(project: Project, told: bool) -> int | None:
    """How deep the folders lie that share most document names, if those documents mostly have the same text."""
    split = {path: path.split("/") for path in project.annotations}
    best, most, differing = (0 if told else None), 0, 0
    for depth in range(max(map(len, split.values())) - 1):
        first: dict[tuple[str, ...], str] = {}
        same = other = 0
        for path, parts in split.items():
            if (
                depth < len(parts) - 1
                and (twin := first.setdefault((*parts[:depth], *parts[depth + 1 :]), path)) != path
            ):
                one, two = project.texts.get(path), project.texts.get(twin)
                if (
                    one == two
                    or one is None
                    or two is None
                    or same_text(*(t.decode("utf-8-sig", "replace") for t in (one, two)))
                ):
                    same += 1
                else:
                    other += 1
        differing += other
        if same > most and (same >= other or told):
            best, most = depth, same
    if best is None and differing:
        log.warning(
            "%s: its folders share document names but not their texts, so they are read as parts of one "
            "collection. If they are annotators, add --layout annotators",
            project.place,
        )
    return best


def _annotator_roles(project: Project, paths: set[str], depth: int) -> dict[str, Role]:
    split = {path: path.split("/") for path in sorted(paths)}
    # Folders around the whole project are no part of a document's name.
    wrappers = next(
        (i for i in range(depth) if len({parts[min(i, len(parts) - 1)] for parts in split.values()}) > 1), depth
    )
    roles = {}
    for path, parts in split.items():
        if len(parts) <= depth + 1:
            raise AltlexError(
                f"{project.place}{path}.ann: the other files lie in annotators' folders, but not this one"
            )
        roles[path] = Role("/".join(parts[wrappers:depth] + parts[depth + 1 :]), parts[depth])
    return roles


def _adopt_texts(project: Project, roles: dict[str, Role]) -> None:
    """Find the texts that lie apart from their annotations, as in one folder that all annotators share."""
    lacking = {role.document for role in roles.values()} - {roles[p].document for p in project.texts if p in roles}
    for path in project.texts.keys() - roles.keys():
        parts = path.split("/")
        if document := next((name for i in range(len(parts)) if (name := "/".join(parts[i:])) in lacking), None):
            roles[path] = Role(document, "")


def _read_texts(project: Project, roles: dict[str, Role], texts: dict[str, Document]) -> None:
    seen: dict[str, bytes] = {}
    for path in sorted(project.texts.keys() & roles.keys()):
        name, content, file = roles[path].document, project.texts[path], f"{project.place}{path}.txt"
        if seen.get(name) != content:
            seen[name], text = content, _decode(content, file)
            first = texts.setdefault(name, Document(name, text, where=file))
            if not same_text(first.text, text):
                raise AltlexError(f"{file}: differs from {first.where}, but annotators must work on the same text")


def _keep_to_label(work: Work, label: str, labels: set[str | None]) -> None:
    """In the paper's layout the folder gives the label, whatever the spans' own type is called."""
    for span in work.spans:
        if span.label != label and span.label in labels:
            raise AltlexError(f"{work.where(span)}: a {span.label} span in the folder of the label {label}")
    work.spans = [span._replace(label=label) for span in work.spans]


def _decode(content: bytes, file: str) -> str:
    try:
        if 0 not in content:
            return content.removeprefix(_BOM).decode()
        fault = content.index(0)
    except UnicodeDecodeError as error:
        fault = error.start
    line = content.count(b"\n", 0, fault) + 1
    raise AltlexError(f"{file}, line {line}: this is not UTF-8 text; save it as UTF-8")
