"""Writes what sentence-transformers makes of some texts, for TestAgreesWithPython.

    python reference.py < texts.json > reference.jsonl

The input is a JSON list of texts. Vectors are cut to their first 8 values, or to --values.
"""

import argparse
import json
import sys

import torch
from sentence_transformers import SentenceTransformer

parser = argparse.ArgumentParser()
parser.add_argument("--model", default="ibm-granite/granite-embedding-107m-multilingual")
parser.add_argument("--values", type=int, default=8)
args = parser.parse_args()

texts = json.load(sys.stdin)
model = SentenceTransformer(args.model, model_kwargs={"torch_dtype": torch.float32})
for text, vector in zip(texts, model.encode(texts, normalize_embeddings=True)):
    ids = model.tokenizer(text)["input_ids"]
    values = [round(float(v), 6) for v in vector[: args.values]]
    print(json.dumps({"text": text, "ids": ids, "vector": values}, ensure_ascii=False))
