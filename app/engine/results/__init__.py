"""What play yields, in the form in which it is stored and read."""

from app.engine.results.bounds import BoundInputs
from app.engine.results.layout import Bench, Layout
from app.engine.results.ledger import CostAccount, Gap, LearnerAccount
from app.engine.results.scores import COSTS, Chunk, Fault, MatchFault, Recordings, Scores, runs
from app.engine.results.tape import ReadChunks, Stretch, TapeReader, chunks_holding, cut
