"""Makes one set of benchmark inputs in .cache/bench by warping the sample faces. Usage: inputs.py SET"""

import sys
from pathlib import Path

import cv2
import numpy as np

# name: people, photos, width, height, the sample photo's share of the height, colour, file type
SETS = {
    "grey": (40, 400, 92, 112, 1, False, "pgm"),
    "herrero": (80, 480, 120, 165, 1, True, "ppm"),
    "large": (240, 2400, 168, 192, 1, False, "pgm"),
    "odd": (10, 30, 77, 101, 1, True, "ppm"),
    "news": (79, 790, 250, 250, 0.6, True, "jpg"),
    "folder": (20, 200, 640, 480, 0.6, True, "jpg"),
    "five-thousand": (500, 5000, 250, 250, 0.6, True, "jpg"),
    "thirteen-thousand": (5000, 13000, 250, 250, 0.6, True, "jpg"),
    "phone": (30, 300, 4000, 3000, 0.5, True, "jpg"),
}


def photo(person, number, width, height, share, colour):
    """A person is a sample person, bent in their own way. Each photo of them is moved and lit in its own."""
    sources = sorted(Path(f".cache/orl/s{person % 40 + 1}").iterdir())
    face = cv2.imread(str(sources[number % len(sources)]), cv2.IMREAD_GRAYSCALE)
    own, this = np.random.default_rng(person), np.random.default_rng([person, number])
    if person >= 40:
        bend = cv2.resize(own.normal(0, 2.5, (7, 6, 2)).astype("f"), (92, 112), interpolation=cv2.INTER_CUBIC)
        face = cv2.remap(face, bend + np.mgrid[:112, :92][::-1].transpose(1, 2, 0).astype("f"), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    face = face[..., None] * this.uniform(0.85, 1.1) * (own.uniform([0.6, 0.8, 1], [0.8, 0.9, 1.1]) if colour else 1)
    move = cv2.getRotationMatrix2D((46, 56), this.normal(0, 3), share * height / 112)
    move[:, 2] += np.array([width / 2 - 46, height / 2 - 56]) + this.normal(0, height / 100, 2)
    border = cv2.BORDER_REPLICATE if share == 1 else cv2.BORDER_CONSTANT
    image = cv2.warpAffine(face.clip(0, 255).astype("B"), move, (width, height), borderMode=border, borderValue=(70, 80, 90))
    # Sensor noise gives files their real size, and the pixels their full rank.
    noise = this.integers(0, 9, (min(height, 250), *image.shape[1:]), dtype="B")
    return cv2.add(image, np.resize(noise, image.shape))


name = sys.argv[1]
people, photos, *look, ending = SETS[name]
# Of the largest set, most people have one photo.
several = people // 5 if name == "thirteen-thousand" else people
each = (photos - (people - several)) // several
for person in range(people):
    folder = Path(f".cache/bench/{name}.part/p{person}")
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(each if person < several else 1):
        cv2.imwrite(str(folder / f"{number}.{ending}"), photo(person, number, *look), [cv2.IMWRITE_JPEG_QUALITY, 90] if ending == "jpg" else [])
Path(f".cache/bench/{name}.part").rename(f".cache/bench/{name}")
