"""A small Markov logic engine: it gives each of a row of objects one label, jointly.

Richardson and Domingos, "Markov logic networks", Machine Learning 62, 2006.
"""

from extraction.markov_logic.formulas import FormulaError, World
from extraction.markov_logic.learning import learn_weights
from extraction.markov_logic.network import Network, Solution, Unsatisfiable

__all__ = ["FormulaError", "Network", "Solution", "Unsatisfiable", "World", "learn_weights"]
