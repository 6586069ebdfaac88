"""Independent results to compare with. Reads a JSON request on stdin and prints JSON."""

import json
import sys

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import StandardScaler


def networks(rgba):
    """The outputs of both original networks."""
    picture = np.array(rgba, "f").reshape(1, 192, 192, 4)[..., :3] / 255
    detector = open("node_modules/@mediapipe/face_detection/face_detection_full_range.tflite", "rb").read()
    mesh = open("node_modules/@mediapipe/face_mesh/face_mesh_solution_packed_assets.data", "rb").read()[2495952:3737848]
    outputs = []
    for model, values in [(detector, 2 * picture - 1), (mesh, picture)]:
        runtime = Interpreter(model_content=model)
        runtime.allocate_tensors()
        runtime.set_tensor(runtime.get_input_details()[0]["index"], values)
        runtime.invoke()
        outputs += [runtime.get_tensor(output["index"]).ravel().tolist() for output in runtime.get_output_details()]
    return outputs


def folds(paths, labels, splits):
    """Herrero's pipeline on these splits: for each distance, the known faces nearest to their own person, and the paper's accuracy."""
    faces = np.array([cv2.imread(path, cv2.IMREAD_GRAYSCALE).ravel() for path in paths], float)
    labels, results = np.array(labels), {}
    for split in splits:
        train, test = split["train"], split["test"]
        scaler, pca = StandardScaler(), PCA(0.95, svd_solver="full")
        fitted = pca.fit_transform(scaler.fit_transform(faces[train]))
        probes = pca.transform(scaler.transform(faces[test]))
        people = np.unique(labels[train])
        means = np.array([fitted[labels[train] == person].mean(0) for person in people])
        truth = np.where(np.isin(labels[test], people), labels[test], "")
        for name, metric, scale in [("manhattan", "manhattan", 1), ("euclidean", "euclidean", 1), ("mahalanobis", "euclidean", np.sqrt(pca.explained_variance_))]:
            distances = pairwise_distances(probes / scale, means / scale, metric=metric)
            nearest, names = distances.min(1), people[distances.argmin(1)]
            best = max((np.where(nearest <= step, names, "") == truth).mean() for step in np.linspace(nearest.min(), nearest.max(), 201))
            result = results.setdefault(name, {"nearestRight": 0, "optimistic": 0})
            result["nearestRight"] += int((names == truth).sum())
            result["optimistic"] += best / len(splits)
    return results


request = json.load(sys.stdin)
print(json.dumps(globals()[request.pop("job")](**request)))
