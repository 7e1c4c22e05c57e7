"""Exits 1 if a page of the manual links to a file or a heading that is not there."""

import re
import subprocess
import sys
from pathlib import Path


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)$", page.read_text())
    return {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def broken_links(page):
    for link in re.findall(r"\]\(([^):\s]+)\)", page.read_text()):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page}: {link}"


pages = subprocess.check_output(["git", "ls-files", "*.md"], text=True).split()
broken = [link for page in pages for link in broken_links(Path(page))]
sys.exit("\n".join(broken) or None)
