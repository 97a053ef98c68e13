"""One process of a training run. test_loop.py runs this file with `ARGUMENTS` set."""

import itertools
import os
import signal

from torch import nn

from symlink_cli import api
from symlink_cli.training.re import ReObjective


def train(options, environment, fatal_batch):
    os.environ.update(environment)
    if options.get("dropout") == 0:
        # The heads keep their dropout, and each process draws its own.
        nn.Dropout.forward = lambda self, inputs: inputs
    batches = itertools.count(1)
    forward = ReObjective.forward

    def mortal(self, batch):
        if next(batches) == fatal_batch:
            os.kill(os.getpid(), signal.SIGKILL)
        return forward(self, batch)

    ReObjective.forward = mortal
    api.train("re", **options)


train(**globals()["ARGUMENTS"])
