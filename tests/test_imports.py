"""No circle of imports is large, with those inside functions and those for types alone."""

from collections import defaultdict

import grimp
import numpy as np
from scipy.sparse.csgraph import connected_components


def test_no_circle_has_more_than_four_modules():
    graph = grimp.build_graph("sgaproof", cache_dir=None)
    modules = sorted(graph.modules)
    imported = map(graph.find_modules_directly_imported_by, modules)
    edges = np.array([[other in targets for other in modules] for targets in imported])
    circles = defaultdict(list)
    for module, circle in zip(
        modules, connected_components(edges, connection="strong")[1], strict=True
    ):
        circles[circle].append(module)
    assert [circle for circle in circles.values() if len(circle) > 4] == []
