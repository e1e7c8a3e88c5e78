"""The RiMEA and IMO tests. `python rimea.py` prints their figures."""

import pytest

from rimea import TESTS, failures, run_tests, table


@pytest.fixture(scope="module")
def findings(lab, request):
    """Of the tests that were asked for, which run side by side."""
    asked = [item for item in request.session.items if item.module is request.module]
    return run_tests(lab, [item.callspec.params["name"] for item in asked])


@pytest.mark.parametrize("name", TESTS)
def test_the_pass_mark_is_met(findings, name):
    assert findings[name] and not failures(findings[name]), table(findings[name])
