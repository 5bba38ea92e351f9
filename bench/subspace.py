"""The paper's method beside NumPy."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import speech
import voxspan as vs
from timing import Case
from voxspan import reference


def cases(data: Path | None) -> Iterator[Case]:
    """Trajectories of a long recording, and the classifier."""
    x = speech.sentences(data, 60)
    matrices = reference.measurement_matrices(x)
    yield Case(
        "`trajectories`, whole call, 60 s at 16 kHz",
        "batched `numpy.linalg.svd` of the same frames alone",
        lambda: vs.trajectories(x, threads=1),
        # In batches that stay in the cache, which is faster than one call on all the frames.
        lambda: [np.linalg.svd(batch, full_matrices=False).S for batch in np.array_split(matrices, 200)],
        "frame",
        len(matrices),
    )

    tasks = speech.digits(data)
    ours = [(vs.TrajectoryClassifier().fit(task.examples, range(10)), task.queries) for task in tasks]
    theirs = [(reference.TrajectoryClassifier().fit(task.examples, range(10)), task.queries) for task in tasks]
    yield Case(
        "`TrajectoryClassifier.predict`, 10 classes",
        "`voxspan.reference`",
        lambda: [classifier.predict(queries, threads=1) for classifier, queries in ours],
        lambda: [classifier.predict(queries) for classifier, queries in theirs],
        "query",
        sum(len(task.queries) for task in tasks),
    )
