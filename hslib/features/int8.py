"""Convert a pretrained model to 8-bit weights for CTranslate2, once, within a laptop's memory."""

import gc
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from hslib.digests import digest
from hslib.features.pretrained import load, model_folder, revision
from hslib.paths import converted_models_dir, replacing


def converted(name: str) -> Path:
    """The folder of the 8-bit copy of `name`."""
    import ctranslate2

    version = digest(revision(name), ctranslate2.__version__)
    target = converted_models_dir() / f"{Path(name).name}-{version}"
    with FileLock(f"{target}.lock"):
        if not target.is_dir():
            source = model_folder(name)
            is_encoder = not load("AutoConfig", source).is_encoder_decoder
            converter = ctranslate2.converters.TransformersConverter(str(source))
            with replacing(target) as scratch:
                if is_encoder:
                    _save_encoder(converter._load(), scratch)
                else:
                    converter.convert(str(scratch), quantization="int8")
            gc.collect()
    return target


def _save_encoder(spec: Any, folder: Path) -> None:
    # The stock converter holds three copies of the token table, which for LaBSE is 4.6 GB.
    # So it gets one row as a stand-in, and the real table is quantised in blocks.
    from ctranslate2.specs.model_spec import NumpyVariable

    spec.validate()
    tokens = spec.encoder.embeddings[0]
    table = tokens.weight.to("float32").numpy()
    tokens.weight = NumpyVariable(table[:1].copy())
    spec.optimize(quantization="int8")
    weights = np.empty(table.shape, np.int8)
    scales = np.empty(len(table), np.float32)
    for start in range(0, len(table), 8192):
        block = slice(start, start + 8192)
        scales[block] = 127 / np.abs(table[block]).max(axis=1).clip(min=1e-12)
        weights[block] = np.rint(table[block] * scales[block, None])
    tokens.weight, tokens.weight_scale = NumpyVariable(weights), NumpyVariable(scales)
    folder.mkdir()
    spec.save(str(folder))
