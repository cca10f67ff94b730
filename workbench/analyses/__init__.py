"""One folder a question, each holding its arithmetic, its views and its charts."""
