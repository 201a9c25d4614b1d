"""What docs/deployment.md tells an operator to copy."""

import re

from harness.servers import ROOT


def block(language):
    page = (ROOT / "docs/deployment.md").read_text()
    (code,) = re.findall(f"^```{language}\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)
    return code
