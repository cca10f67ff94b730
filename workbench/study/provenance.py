"""When a study was last run, by which version, and on what data."""

from workbench.study.base import Section
from workbench.study.names import Plain


class Provenance(Section):
    """A record, not a setting: it changes no result."""

    date: Plain
    version: Plain
    checksum: Plain
