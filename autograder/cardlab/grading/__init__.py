"""From a hand-in to a result: read, match, mend, plan, run, score. It knows no gradebook."""
