"""A Source as plain sets and dictionaries, for assertions."""

from graphrepo.schema import SEPARATOR


def pairs(source, relation):
    if relation not in source.edges:
        return set()
    edges = source.edges[relation].tocoo()
    heads, tails = source.nodes[relation.head]["id"], source.nodes[relation.tail]["id"]
    return set(zip(heads[edges.row], tails[edges.col], strict=True))


def all_pairs(source):
    return {str(relation): pairs(source, relation) for relation in source.edges}


def node(source, node_type, node_id):
    row = source.nodes[node_type].set_index("id").loc[node_id].to_dict()
    return row | {column: set(row[column].split(SEPARATOR)) - {""} for column in ("synonyms", "xrefs")}


def tallied(source, outcome, words):
    return sum(line.number for line in source.tallies if line.outcome == outcome and words in line.what)


def written(path, *rows, separator="\t"):
    """Cells in a row are given as `a ; b`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (separator.join(cell.strip() for cell in row.split(" ;")) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
