"""Search, the guard and reranking."""
