import doctest

import pytest

from app import local
from app.engine import learners


@pytest.mark.parametrize("subject", [*learners.KINDS, local], ids=lambda each: each.__name__)
def test_the_example_in_a_docstring_holds(subject):
    names = vars(local).copy() if subject is local else {}
    test = doctest.DocTestParser().get_doctest(subject.__doc__, names, subject.__name__, None, None)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("kind", learners.KINDS)
def test_users_are_not_shown_the_example(kind):
    assert kind.about()
    assert ">>>" not in str(kind.model_json_schema())
