"""Studies: runs that differ in one setting, compared on the same test pairs."""
