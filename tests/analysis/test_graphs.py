import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.graphs import class_of_state


@pytest.mark.parametrize("seed", range(10))
def test_recurrent_classes_are_scipys_closed_components(seed):
    random = np.random.default_rng(seed)
    tails = np.append(np.arange(200), random.integers(200, size=15 * seed))
    heads = (tails + random.integers(-4, 5, size=len(tails))) % 200
    chain = sparse.csr_array((np.ones(len(tails)), (tails, heads)), (200, 200))
    component = csgraph.connected_components(chain, connection="strong")[1]
    closed = ~np.isin(component, component[tails[component[tails] != component[heads]]])
    classes = class_of_state(chain)
    assert ((classes >= 0) == closed).all()
    same = [np.equal.outer(labels[closed], labels[closed]) for labels in (classes, component)]
    assert (same[0] == same[1]).all()
