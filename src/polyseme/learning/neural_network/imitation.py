"""Teach a student to give a teacher's answers, and its vectors, on raw text."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polyseme.learning.neural_network.batches import Batch
from polyseme.learning.neural_network.loop import Rounds, optimise
from polyseme.learning.neural_network.packing import ROW
from polyseme.learning.neural_network.raw_windows import RawWindows
from polyseme.learning.neural_network.reader import USUAL_WEIGHTS, Questions, Reader, Reading
from polyseme.parts.decision import WORD_CLASSES

PIECES_A_ROUND = 2**18
STEPS = 5000  # Batches grow with the text, between these sizes, to keep to about that many.
BATCH_PIECES = 2**11, 2**15
VECTORS_WEIGHT, HEADS_WEIGHT, STATES_WEIGHT = 2.0, 0.05, 0.1
FUNCTION_WEIGHT = 0.1  # Of the vector of a word that the teacher gives no part of speech.


@dataclass(frozen=True)
class Schedule:
    pieces: int  # How many the student reads.
    window: int = ROW - 2
    seed: int = 0

    def rounds(self, windows: RawWindows) -> Rounds[Batch]:
        count = math.ceil(self.pieces / PIECES_A_ROUND)
        size = int(np.clip(self.pieces // STEPS, *BATCH_PIECES))

        def deal(number: int) -> list[Batch]:
            random = np.random.default_rng([self.seed, number])
            return windows.batches(self.pieces // count, self.window, size, random)

        return Rounds("Distilling", deal, count, self.seed, cool_down=0.9)


def teach(
    student: Reader, teacher: Reader, senses: Tensor, rounds: Rounds[Batch], rate: float, to: Path
) -> None:
    """Both compare words with `senses`, the teacher's vector of each synset."""
    student.eval()  # It reads no text often enough to need dropout.
    teacher.eval()

    def loss(batch: Batch) -> Tensor:
        questions = Questions(batch.table, student.device)
        with torch.no_grad():
            theirs = teacher(batch, questions)
        return distance(student(batch, questions), theirs, questions, senses)

    learning = [weights for weights in student.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(learning, rate, betas=(0.9, 0.98), fused=True)
    optimise(student, optimiser, rounds, loss, to)


def distance(ours: Reading, theirs: Reading, questions: Questions, senses: Tensor) -> Tensor:
    vectors, firsts = senses[questions.table.synset], questions.table.spans[:, 0]
    our_logs, their_logs = (
        questions.logs(each.heads, each.cosines(questions, vectors), USUAL_WEIGHTS)
        for each in (ours, theirs)
    )
    of_answers = functional.kl_div(our_logs, their_logs, reduction="sum", log_target=True)
    their_heads = theirs.heads[firsts]
    weights = FUNCTION_WEIGHT + 1 - their_heads[:, :WORD_CLASSES].softmax(1)[:, 0]
    apart = 1 - (ours.spans * theirs.spans).sum(1)
    loss: Tensor = (of_answers + VECTORS_WEIGHT * weights @ apart) / weights.sum()
    loss += HEADS_WEIGHT * functional.smooth_l1_loss(ours.heads[firsts], their_heads)
    if ours.states.shape == theirs.states.shape:  # A user's examples are compared by their states.
        error = functional.mse_loss(ours.states, theirs.states)
        loss += STATES_WEIGHT * error / theirs.states.square().mean()
    return loss
