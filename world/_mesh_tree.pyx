"""Builds a tree of boxes over triangles, splitting each box where its halves have the least area to be hit."""

from libc.math cimport INFINITY, nextafterf
from libc.stdlib cimport free, malloc, realloc

cdef enum:
    BINS = 16
    LEAF = 4  # The most triangles in a leaf.
    # Below this depth boxes are just halved, so that no arrangement of triangles passes DEEPEST.
    CAREFUL_DEPTH = DEEPEST - 34

cdef struct Box:
    float low[3]
    float high[3]

cdef struct Item:
    Box box
    int triangle

# Items go to the first child if their middles, on `axis`, fall in a bin before `bin`.
cdef struct Split:
    int axis, bin
    double start, bins_per_m


cdef int grow(Tree* tree) except -1:
    """Makes the nodes and the bounds of a tree that has its triangles, which it reorders."""
    cdef int count = tree.triangle_count, i
    cdef Item* items = <Item*>malloc(count * sizeof(Item))
    cdef Triangle* ordered = <Triangle*>malloc(count * sizeof(Triangle))
    cdef Vector low, high
    tree.nodes = <Node*>malloc(2 * sizeof(Node) * count)
    if items == NULL or ordered == NULL or tree.nodes == NULL:
        free(items)
        free(ordered)
        raise MemoryError()
    with nogil:
        tree.low = tree.high = tree.triangles.a
        for i in range(count):
            low, high = low_of(tree.triangles + i), high_of(tree.triangles + i)
            tree.low = Vector(min(tree.low.x, low.x), min(tree.low.y, low.y), min(tree.low.z, low.z))
            tree.high = Vector(max(tree.high.x, high.x), max(tree.high.y, high.y), max(tree.high.z, high.z))
            items[i].box, items[i].triangle = box_round(low, high), i
        tree.node_count = 1
        branch(tree, tree.nodes, items, 0, count, 0)
        for i in range(count):
            ordered[i] = tree.triangles[items[i].triangle]
    free(items)
    free(tree.triangles)
    tree.triangles = ordered
    cdef Node* trimmed = <Node*>realloc(tree.nodes, tree.node_count * sizeof(Node))
    if trimmed != NULL:
        tree.nodes = trimmed
    return 0


cdef void branch(Tree* tree, Node* node, Item* items, int first, int count, int depth) noexcept nogil:
    cdef Box whole = empty_box()
    cdef int i, before = 0
    for i in range(first, first + count):
        widen(&whole, &items[i].box)
    for i in range(3):
        node.low[i], node.high[i] = whole.low[i], whole.high[i]
    if count <= LEAF:
        node.first, node.count = first, count
        return
    if depth < CAREFUL_DEPTH:
        before = partition(items + first, count, best_split(items + first, count))
    if before == 0 or before == count:
        before = count // 2
    node.first, node.count = tree.node_count, 0
    tree.node_count += 2
    branch(tree, tree.nodes + node.first, items, first, before, depth + 1)
    branch(tree, tree.nodes + node.first + 1, items, first + before, count - before, depth + 1)


cdef Split best_split(const Item* items, int count) noexcept nogil:
    cdef Split best = Split(0, 0, 0, 0), split
    cdef Box boxes[BINS]
    cdef int counts[BINS]
    cdef double costs[BINS]
    cdef double least = 1e300, start, end, cost
    cdef Box side
    cdef int axis, i, slot, taken
    for axis in range(3):
        start, end = 1e300, -1e300
        for i in range(count):
            start, end = min(start, middle_of(items + i, axis)), max(end, middle_of(items + i, axis))
        if end - start < 1e-9:
            continue
        split = Split(axis, 0, start, (BINS - 0.001) / (end - start))
        for slot in range(BINS):
            boxes[slot], counts[slot] = empty_box(), 0
        for i in range(count):
            slot = bin_of(items + i, &split)
            widen(boxes + slot, &items[i].box)
            counts[slot] += 1
        # The first bin and the last are never empty.
        side, taken = empty_box(), 0
        for slot in range(BINS - 1, 0, -1):
            widen(&side, boxes + slot)
            taken += counts[slot]
            costs[slot] = taken * area_of(&side)
        side, taken = empty_box(), 0
        for slot in range(1, BINS):
            widen(&side, boxes + slot - 1)
            taken += counts[slot - 1]
            cost = costs[slot] + taken * area_of(&side)
            if cost < least:
                split.bin = slot
                least, best = cost, split
    return best


cdef int partition(Item* items, int count, Split split) noexcept nogil:
    cdef int before = 0, i
    for i in range(count):
        if bin_of(items + i, &split) < split.bin:
            items[before], items[i] = items[i], items[before]
            before += 1
    return before


cdef inline double middle_of(const Item* item, int axis) noexcept nogil:
    return (<double>item.box.low[axis] + item.box.high[axis]) / 2


cdef inline int bin_of(const Item* item, const Split* split) noexcept nogil:
    return <int>((middle_of(item, split.axis) - split.start) * split.bins_per_m)


cdef inline Box empty_box() noexcept nogil:
    cdef Box box
    cdef int axis
    for axis in range(3):
        box.low[axis], box.high[axis] = INFINITY, -INFINITY
    return box


cdef inline Box box_round(Vector low, Vector high) noexcept nogil:
    cdef Box box
    box.low[0], box.low[1], box.low[2] = below(low.x), below(low.y), below(low.z)
    box.high[0], box.high[1], box.high[2] = -below(-high.x), -below(-high.y), -below(-high.z)
    return box


cdef inline float below(double value) noexcept nogil:
    cdef float rounded = <float>value
    return rounded if rounded <= value else nextafterf(rounded, -INFINITY)


cdef inline void widen(Box* box, const Box* other) noexcept nogil:
    cdef int axis
    for axis in range(3):
        box.low[axis], box.high[axis] = min(box.low[axis], other.low[axis]), max(box.high[axis], other.high[axis])


cdef inline double area_of(const Box* box) noexcept nogil:
    cdef double x = box.high[0] - box.low[0], y = box.high[1] - box.low[1], z = box.high[2] - box.low[2]
    return x * y + y * z + z * x
