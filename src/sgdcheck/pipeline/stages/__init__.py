"""One module a stage. Each has `run(order, inputs, outputs)`, and imports only what it needs."""
