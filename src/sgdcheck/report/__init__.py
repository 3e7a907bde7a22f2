"""Tables, pages and notebooks, made from judged results."""
