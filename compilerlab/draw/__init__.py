"""Pictures: diagrams that Graphviz lays out, and matplotlib charts."""

__all__: list[str] = []
