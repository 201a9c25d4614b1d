"""Long-run payoffs and best responses of automata, with the Markov solver beneath."""
