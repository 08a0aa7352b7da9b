"""The search for certificates. Nothing here is trusted: the kernel checks what it finds."""

from sgaproof.search.certify.cases import find_certificate
from sgaproof.search.certify.usage import used_facts

__all__ = ["find_certificate", "used_facts"]
