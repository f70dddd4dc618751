"""How good a lab's tests are, and the specimens that show it."""
