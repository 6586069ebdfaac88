"""Times one native peer, in a process of its own, and prints JSON. Usage: peers.py PEER FOLDER

Decoding is left out, except where the name says so. Everything runs on one thread, but for `herrero`.
"""

import json
import os
import resource
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import cv2
import numpy as np
from joblib import Parallel, delayed
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import StandardScaler

cv2.setNumThreads(1)
peer, folder = sys.argv[1], Path(sys.argv[2])
paths = sorted(folder.glob("*/*"))
images = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in paths]
labels = np.unique([path.parent.name for path in paths], return_inverse=True)[1].astype("i")
components = min(150, len(paths) - 1)


def matrix():
    return np.array([image.ravel() for image in images], "f")


def opencv():
    flat = [image.reshape(len(image), -1) for image in images]
    return lambda: cv2.face.EigenFaceRecognizer_create(components).train(flat, labels)


def scikit(solver):
    faces = matrix()
    return lambda: PCA(components, svd_solver=solver, random_state=0).fit_transform(faces)


def numpy():
    faces = matrix()

    def gram_and_eigh():
        centred = faces - faces.mean(0)
        values, vectors = np.linalg.eigh(centred @ centred.T)
        return vectors[:, -components:] * np.sqrt(values[-components:])

    return gram_and_eigh


def lbph():
    """Trains on the first half of each person's aligned crops, at 64×80, and names the rest."""
    crops = [cv2.resize(image, (64, 80), interpolation=cv2.INTER_AREA) for image in images]
    trains = np.array([path.stem.startswith("train") for path in paths])

    def train_and_name():
        model = cv2.face.LBPHFaceRecognizer_create()
        model.train([crop for crop, train in zip(crops, trains) if train], labels[trains])
        return [model.predict(crop) for crop, train in zip(crops, trains) if not train]

    return train_and_name


def herrero_fold(faces, train, test):
    scaler, pca = StandardScaler(), PCA(0.95)
    fitted = pca.fit_transform(scaler.fit_transform(faces[train]))
    probes = pca.transform(scaler.transform(faces[test]))
    people = np.unique(labels[train])
    means = np.array([fitted[labels[train] == person].mean(0) for person in people])
    best = []
    for metric, scale in [("euclidean", 1), ("manhattan", 1), ("euclidean", np.sqrt(pca.explained_variance_))]:
        for weights, truth in [(fitted, labels[train]), (probes, np.where(np.isin(labels[test], people), labels[test], -1))]:
            distances = pairwise_distances(weights / scale, means / scale, metric=metric)
            nearest, steps = distances.min(1), np.linspace(distances.min(), distances.min(1).max(), 201)
            best.append((np.where(nearest <= steps[:, None], people[distances.argmin(1)], -1) == truth).mean(1).max())
    return best


def herrero():
    """5 × 6 folds with six people unknown, on two cores."""
    faces, random, splits = matrix(), np.random.default_rng(1), []
    for _ in range(5):
        unknown = np.isin(labels, random.choice(labels.max() + 1, 6, replace=False))
        known = random.permutation(np.flatnonzero(~unknown))
        splits += [(np.setdiff1d(known, fold), np.r_[fold, np.flatnonzero(unknown)]) for fold in np.array_split(known, 6)]
    return lambda: Parallel(2)(delayed(herrero_fold)(faces, *split) for split in splits)


def search():
    """Ten 25×25 eigenfaces over the first image, at seven scales."""
    grey = [cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in images]
    pca = PCA(10).fit(np.array([cv2.resize(image[96:384, 202:438], (25, 25), interpolation=cv2.INTER_AREA).ravel() for image in grey], "f"))

    def slide():
        best = []
        for scale in np.linspace(0.35, 0.65, 7):
            level = cv2.resize(grey[0], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype("f")
            total, squares = [(s[25:, 25:] + s[:-25, :-25] - s[25:, :-25] - s[:-25, 25:]).astype("f") for s in cv2.integral2(level)]
            product = lambda vector: cv2.matchTemplate(level, vector.reshape(25, 25), cv2.TM_CCORR)
            from_mean = np.maximum(squares - 2 * product(pca.mean_) + pca.mean_ @ pca.mean_, 0)
            error = from_mean - sum((product(axis) - axis @ pca.mean_) ** 2 for axis in pca.components_)
            best.append(cv2.minMaxLoc(error * np.sqrt(from_mean) / (squares - total**2 / 625 + 625)))
        return best

    return slide


name, *arguments = peer.split(":")
work, times, began = globals()[name](*arguments), [], time.perf_counter()
# Up to five runs, for as long as they are quick.
while len(times) < 5 and time.perf_counter() - began < 4:
    start = time.perf_counter()
    work()
    times.append(1000 * (time.perf_counter() - start))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(json.dumps({"ms": float(np.median(times)), "mb": peak}))
